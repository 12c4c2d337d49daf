model: maxwell3d
grid: {cells: [11, 6, 5], spacing: [1, 1.2, 0.9]}
time: {steps: 47}
boundaries: {x_max: {type: cpml, cells: 4}, y: periodic, z_min: pmc}
materials:
  clay: {epsilon: 3, mu: 1.5, conductivity: 1e-4, poles: [{type: debye, delta_epsilon: 2, tau: 20 ns}]}
geometry:
  - {shape: sphere, center: [3.6, 3.1, 1.2], radius: 2.4, material: clay}
initial:
  - {component: Ex, file: maxwell3d.h5, dataset: /Ex}
  - {component: Ey, file: maxwell3d.h5, dataset: /Ey}
  - {component: Ez, file: maxwell3d.h5, dataset: /Ez}
sources:
  - {type: current, component: Ey, center: [5.2, 2.7, 2.2], amplitude: 0.01, waveform: {type: samples, file: pulse.csv}}
output:
  snapshots: {every: 47, formats: [hdf5]}
