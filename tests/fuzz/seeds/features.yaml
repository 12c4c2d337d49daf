x-pulse: &pulse {type: gaussian, wavelength: 1.5, width: 9e-9}
model: tez
grid: {size: [6, 4], spacing: 0.1, origin: [-3, -2]}
time: {duration: 1e-7, courant: 0.9}
boundaries: {all: pmc, x: {type: cpml, cells: 4}, y: periodic}
materials:
  a: {epsilon: 0.5, mu: 2, conductivity: 1, poles: [{type: lorentz, delta_epsilon: 2, frequency: 1e9}]}
  b: {poles: [{type: drude, frequency: 3e9}, {type: debye, delta_epsilon: 1, tau: 1e-9}]}
geometry:
  - {shape: polygon, vertices: [[0, 0], [1, 0], [0, 1]], material: a}
  - {shape: box, center: [0, 0], size: [1, .inf], material: b}
initial: [{component: Ex, shape: gaussian, center: 0, width: 1}]
sources:
  - {type: mode, center: [-2, 0], size: [0, 3], direction: [1, 0], waveform: {<<: *pulse, phase: 1}}
  - {type: plane_wave, min: [-2, -.inf], max: [2, .inf], direction: [1, 0], waveform: *pulse}
monitors:
  - {name: m, type: mode, center: [2, 0], size: [0, 3], frequencies: [2e8], modes: 2}
  - {name: r, type: resonances, center: [1, 1], band: [1e8, 3e8]}
  - {name: d, type: dft, min: [0, 0], max: [1, 1], wavelengths: {min: 1, max: 2, count: 3}}
output: {checkpoint: {every: 5}, timings: {every: 2}}
run: {precision: float64, threads: 2}
