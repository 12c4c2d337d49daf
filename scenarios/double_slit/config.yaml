# Young's experiment at 10 GHz: two slits, three wavelengths apart, in a thin metal screen.
model: tmz
grid: {size: [330 mm, 450 mm], spacing: 1.5 mm, origin: [-75 mm, -225 mm]}
time: {duration: 4 ns}
boundaries: {all: cpml}
geometry:
  - {shape: box, min: [0, -.inf], max: [0, .inf], material: pec}
  - {shape: box, center: [0, 45 mm], size: [3 mm, 9 mm], material: vacuum}
  - {shape: box, center: [0, -45 mm], size: [3 mm, 9 mm], material: vacuum}
sources:
  - type: current
    component: Ez
    center: [-37.5 mm, 0]
    size: [0, 390 mm]
    waveform: {type: gaussian, frequency: 10 GHz, width: 0.25 ns}
monitors:
  - {name: wall, type: dft, center: [225 mm, 0], size: [0, 390 mm], components: [Ez], frequencies: [10 GHz]}
output:
  snapshots: {every: 280, components: [Ez]}
