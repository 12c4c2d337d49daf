# A splitter of 45 million cells in which both silicon and oxide have two poles, as fits to measured data do.
model: maxwell3d
grid: {cells: [1200, 300, 125], spacing: 22 nm, origin: [-13.2 um, -3.3 um, -1.375 um]}
time: {steps: 2000}
boundaries: {all: {type: cpml, cells: 12}}
materials:
  silicon:
    epsilon: 10.668585
    poles:
      - {type: lorentz, delta_epsilon: 1.060159, frequency: 400.296 THz}
      - {type: lorentz, delta_epsilon: 0.004098, frequency: 225.946 THz}
  oxide:
    epsilon: 1.283208
    poles:
      - {type: lorentz, delta_epsilon: 0.962715, frequency: 29.337 THz}
      - {type: lorentz, delta_epsilon: 0.82101, frequency: 2906.427 THz}
background: oxide
geometry:
  - {shape: box, min: [-.inf, -0.25 um, -0.11 um], max: [-5 um, 0.25 um, 0.11 um], material: silicon}
  - {shape: box, min: [-5 um, -1.6 um, -0.11 um], max: [4.6 um, 1.6 um, 0.11 um], material: silicon}
  - {shape: box, min: [4.6 um, 0.55 um, -0.11 um], max: [.inf, 1.05 um, 0.11 um], material: silicon}
  - {shape: box, min: [4.6 um, -1.05 um, -0.11 um], max: [.inf, -0.55 um, 0.11 um], material: silicon}
sources:
  - {type: current, component: Ey, center: [-12 um, 0, 0], size: [0, 0.5 um, 0.22 um], waveform: {type: gaussian, frequency: 193 THz, width: 20 fs}}
monitors:
  - {name: input, type: flux, center: [-11 um, 0, 0], size: [0, 2 um, 1.4 um], wavelengths: {min: 1.5 um, max: 1.6 um, count: 51}}
  - {name: upper, type: flux, center: [12 um, 0.8 um, 0], size: [0, 1.5 um, 1.4 um], wavelengths: {min: 1.5 um, max: 1.6 um, count: 51}}
