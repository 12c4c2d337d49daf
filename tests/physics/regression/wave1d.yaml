model: wave1d
grid: {cells: [101], spacing: 0.5}
time: {steps: 151}
boundaries: {x_min: absorbing, x_max: free}
materials:
  slow: {speed: 1.1e8}
geometry:
  - {shape: box, min: [17.3], max: [31.1], material: slow}
initial:
  - {component: u, file: wave1d.h5, dataset: /u}
sources:
  - {type: current, component: u, center: [22.2], amplitude: 1e17, waveform: {type: samples, file: pulse.csv}}
output:
  snapshots: {every: 151, formats: [hdf5]}
