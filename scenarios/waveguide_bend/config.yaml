# A square corner in the H plane of a WR-90 guide, 22.86 mm wide. The wave comes from the left and leaves upward.
model: tmz
grid: {cells: [200, 140], spacing: 0.5715 mm, origin: [-91.44 mm, 0]}
time: {duration: 6 ns}
boundaries:
  x_min: {type: cpml, cells: 20}
  y_max: {type: cpml, cells: 20}
geometry:
  - {shape: box, min: [-.inf, 22.86 mm], max: [0, .inf], material: pec}
sources:
  - type: current
    component: Ez
    center: [-68.58 mm, 11.43 mm]
    size: [0, 16 mm]
    waveform: {type: gaussian, frequency: 10.3 GHz, width: 0.25 ns}
monitors:
  - {name: out, type: flux, center: [11.43 mm, 57.15 mm], size: [22.86 mm, 0], frequencies: {min: 8.2 GHz, max: 12.4 GHz, count: 43}}
output:
  snapshots: {every: 600, components: [Ez]}
