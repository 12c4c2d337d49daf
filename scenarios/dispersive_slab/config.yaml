# A current sheet lights a 200 nm film with a Drude and a Lorentz pole. The sides are periodic.
model: tmz
grid: {cells: [400, 4], spacing: 10 nm, origin: [-2 um, 0]}
time: {duration: 250 fs}
boundaries:
  x: {type: cpml, cells: 40}
  y: periodic
materials:
  film:
    epsilon: 2.5
    poles:
      - {type: drude, frequency: 300 THz, damping: 25 THz}
      - {type: lorentz, delta_epsilon: 0.8, frequency: 350 THz, damping: 30 THz}
geometry:
  - {shape: box, min: [5 nm, -.inf], max: [205 nm, .inf], material: film}
sources:
  - type: current
    component: Ez
    center: [-1.2 um, 20 nm]
    size: [0, 40 nm]
    waveform: {type: gaussian, frequency: 300 THz, width: 2 fs, phase: 90 deg}
monitors:
  - {name: front, type: flux, center: [-0.6 um, 20 nm], size: [0, 40 nm], frequencies: {min: 100 THz, max: 500 THz, count: 81}}
  - {name: back, type: flux, center: [0.8 um, 20 nm], size: [0, 40 nm], frequencies: {min: 100 THz, max: 500 THz, count: 81}}
output:
  snapshots: {every: 740, components: [Ez]}
