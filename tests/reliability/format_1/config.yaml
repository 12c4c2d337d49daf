# results.h5 and checkpoint.h5 beside this file came from `fdtd run config.yaml --out .` in the first version.
model: tmz
grid: {cells: [14, 12], spacing: 40 nm}
time: {steps: 45}
boundaries: {all: {type: cpml, cells: 3}}
materials:
  glass: {epsilon: 2, poles: [{type: lorentz, delta_epsilon: 1, frequency: 900 THz, damping: 10 THz}]}
geometry:
  - {shape: box, min: [0.26 um, 0.18 um], max: [0.38 um, 0.3 um], material: glass}
smoothing: false
sources:
  - {type: current, component: Ez, center: [0.2 um, 0.2 um], waveform: {type: ricker, frequency: 150 THz}}
monitors:
  - {name: rx, type: probe, center: [0.4 um, 0.28 um], components: [Ez]}
  - {name: map, type: dft, center: [0.28 um, 0.24 um], size: [0.08 um, 0], components: [Ez], frequencies: [150 THz]}
output:
  snapshots: {every: 20, components: [Ez], formats: [hdf5]}
  checkpoint: {every: 1000}
run: {precision: float64}
