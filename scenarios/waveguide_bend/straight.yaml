# The same source in a straight guide, to measure the power that meets the bend.
model: tmz
grid: {cells: [200, 40], spacing: 0.5715 mm, origin: [-91.44 mm, 0]}
time: {duration: 6 ns}
boundaries:
  x: {type: cpml, cells: 20}
sources:
  - type: current
    component: Ez
    center: [-68.58 mm, 11.43 mm]
    size: [0, 16 mm]
    waveform: {type: gaussian, frequency: 10.3 GHz, width: 0.25 ns}
monitors:
  - {name: out, type: flux, center: [0, 11.43 mm], size: [0, 22.86 mm], frequencies: {min: 8.2 GHz, max: 12.4 GHz, count: 43}}
