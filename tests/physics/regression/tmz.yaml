model: tmz
grid: {cells: [23, 17], spacing: [1, 1.2]}
time: {steps: 61}
boundaries: {x_min: pmc, y: periodic}
materials:
  ferrite: {epsilon: 4, mu: 2, conductivity: 2e-4}
geometry:
  - {shape: circle, center: [9.3, 8.1], radius: 4.4, material: ferrite}
  - {shape: polygon, vertices: [[15, 3], [20, 5], [16, 11]], material: pec}
initial:
  - {component: Ez, file: tmz.h5, dataset: /Ez}
sources:
  - {type: current, component: Ez, center: [4.2, 13.7], amplitude: 0.01, waveform: {type: samples, file: pulse.csv}}
output:
  snapshots: {every: 61, formats: [hdf5]}
