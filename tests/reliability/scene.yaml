# Every kind of state that a checkpoint must carry: CPML, poles, a plane wave, and half-summed monitors.
model: tmz
grid: {cells: [37, 31], spacing: 40 nm}
time: {steps: 403}
boundaries: {all: {type: cpml, cells: 5}}
materials:
  mixed:
    epsilon: 4
    conductivity: 100
    poles:
      - {type: lorentz, delta_epsilon: 1, frequency: 500 THz, damping: 10 THz}
      - {type: debye, delta_epsilon: 0.5, tau: 20 fs}
geometry:
  - {shape: circle, center: [0.73 um, 0.61 um], radius: 0.15 um, material: mixed}
sources:
  - type: plane_wave
    min: [0.44 um, 0.36 um]
    max: [1.04 um, 0.88 um]
    direction: [2, 1]
    waveform: {type: gaussian, frequency: 250 THz, width: 2.5 fs}
monitors:
  - {name: rx, type: probe, center: [0.9 um, 0.5 um]}
  - {name: total, type: energy, every: 7}
  - {name: out, type: flux, center: [0.74 um, 0.62 um], size: [0.84 um, 0.68 um], frequencies: [200 THz, 300 THz]}
  - {name: map, type: dft, center: [0.7 um, 0.6 um], size: [0.2 um, 0.2 um], frequencies: [250 THz]}
  - {name: modes, type: resonances, center: [0.75 um, 0.6 um], component: Ez, band: [150 THz, 450 THz]}
output:
  snapshots: {every: 50}
  checkpoint: {every: 100}
