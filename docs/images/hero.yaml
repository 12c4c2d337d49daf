# The README's animation: a pulse in a silicon guide passes three rings, and each takes a share of it.
model: tmz
grid: {size: [12 um, 4.8 um], origin: [-6 um, -2.5 um], spacing: 20 nm}
time: {steps: 5400}
boundaries: {all: cpml}
materials:
  silicon: {index: 2.85}
geometry:
  - {shape: circle, center: [-3.6 um, 0.1 um], radius: 1.5 um, material: silicon}
  - {shape: circle, center: [-3.6 um, 0.1 um], radius: 1.3 um, material: vacuum}
  - {shape: circle, center: [0, 0.1 um], radius: 1.5 um, material: silicon}
  - {shape: circle, center: [0, 0.1 um], radius: 1.3 um, material: vacuum}
  - {shape: circle, center: [3.6 um, 0.1 um], radius: 1.5 um, material: silicon}
  - {shape: circle, center: [3.6 um, 0.1 um], radius: 1.3 um, material: vacuum}
  - {shape: box, center: [0, -1.62 um], size: [.inf, 0.2 um], material: silicon}
sources:
  - type: mode
    center: [-5.7 um, -1.62 um]
    size: [0, 1.2 um]
    direction: [1, 0]
    waveform: {type: gaussian, frequency: 193 THz, width: 12 fs, delay: 40 fs}
output:
  snapshots: {every: 24, components: [Ez], formats: [hdf5]}
