model: tez
grid: {cells: [19, 21], spacing: [1.1, 1]}
time: {steps: 61}
boundaries: {all: {type: cpml, cells: 4}}
materials:
  gel:
    epsilon: 2
    poles:
      - {type: debye, delta_epsilon: 2, tau: 20 ns}
      - {type: lorentz, delta_epsilon: 1, frequency: 20 MHz, damping: 3 MHz}
      - {type: drude, frequency: 10 MHz, damping: 5 MHz}
geometry:
  - {shape: polygon, vertices: [[-1, -1], [22, -1], [22, 6.3], [-1, 9.9]], material: gel}
initial:
  - {component: Ex, file: tez.h5, dataset: /Ex}
  - {component: Ey, file: tez.h5, dataset: /Ey}
sources:
  - {type: current, component: Hz, center: [10.4, 12.2], size: [5, 0], waveform: {type: samples, file: pulse.csv}}
output:
  snapshots: {every: 61, formats: [hdf5]}
