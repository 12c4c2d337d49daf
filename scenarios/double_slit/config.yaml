# Young's experiment at 10 GHz: two slits, three wavelengths apart, in a thin metal screen.
model: tmz
grid: {size: [290 mm, 420 mm], spacing: 1 mm, origin: [-50 mm, -210 mm]}
time: {duration: 3.2 ns}
boundaries: {all: cpml}
geometry:
  - {shape: box, min: [-1 mm, -.inf], max: [0, .inf], material: pec}
  - {shape: box, center: [0, 45 mm], size: [4 mm, 8 mm], material: vacuum}
  - {shape: box, center: [0, -45 mm], size: [4 mm, 8 mm], material: vacuum}
sources:
  - type: current
    component: Ez
    center: [-22 mm, 0]
    size: [0, 390 mm]
    waveform: {type: gaussian, frequency: 10 GHz, width: 0.2 ns}
monitors:
  - {name: wall, type: dft, center: [225 mm, 0], size: [0, 390 mm], components: [Ez], frequencies: [10 GHz]}
output:
  snapshots: {every: 240, components: [Ez]}
