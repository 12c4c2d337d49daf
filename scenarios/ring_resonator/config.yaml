# A ring of index 3.4 between radii of 1 and 2 um, rung by a short pulse.
model: tmz
grid: {cells: [180, 180], spacing: 50 nm, origin: [-4.5 um, -4.5 um]}
time: {duration: 1 ps}
boundaries: {all: {type: cpml, cells: 20}}
materials:
  silicon: {index: 3.4}
geometry:
  - {shape: circle, center: [0, 0], radius: 2 um, material: silicon}
  - {shape: circle, center: [0, 0], radius: 1 um, material: vacuum}
sources:
  - {type: current, component: Ez, center: [1.1 um, 0], waveform: {type: gaussian, frequency: 45 THz, width: 30 fs}}
monitors:
  - {name: modes, type: resonances, center: [1.4 um, 0], component: Ez, band: [30 THz, 60 THz]}
output:
  snapshots: {every: 2000, components: [Ez]}
