# An empty metal box of 60 x 44 x 28 mm, rung by a pulse. Source and monitor lie off every plane of symmetry.
model: maxwell3d
grid: {size: [60 mm, 44 mm, 28 mm], spacing: 2 mm}
time: {duration: 24 ns}
sources:
  - {type: current, component: Ez, center: [13 mm, 9 mm, 5 mm], waveform: {type: gaussian, frequency: 6.5 GHz, width: 0.12 ns, phase: 90 deg}}
monitors:
  - {name: modes, type: resonances, center: [43 mm, 31 mm, 21 mm], component: Ez, band: [3.5 GHz, 8.6 GHz]}
output:
  snapshots: {every: 1500, components: [Ez]}
