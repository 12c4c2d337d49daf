# A short dipole of 1 mA m in open space, at 30 cells a wavelength at 1 GHz.
model: maxwell3d
grid: {cells: [52, 52, 52], spacing: 10 mm, origin: [-0.26 m, -0.26 m, -0.26 m]}
time: {duration: 8 ns}
boundaries: {all: cpml}
sources:
  - type: current
    component: Ez
    center: [0, 0, 5 mm]
    amplitude: 0.001
    waveform: {type: gaussian, frequency: 0.8 GHz, width: 0.7 ns, phase: 90 deg}
monitors:
  - {name: spot, type: dft, center: [0.12 m, 0.09 m, 5 mm], size: [0, 0, 0], components: [Ez], frequencies: &band {min: 0.5 GHz, max: 1 GHz, count: 11}}
  - {name: power, type: flux, center: [0, 0, 0], size: [0.28 m, 0.28 m, 0.28 m], frequencies: *band}
  - name: far
    type: far_field
    center: [0, 0, 0]
    size: [0.28 m, 0.28 m, 0.28 m]
    theta: {min: 0 deg, max: 180 deg, count: 37}
    phi: [30 deg]
    frequencies: [1 GHz]
output:
  snapshots: {every: 110, components: [Ez]}
