# A 500 x 220 nm silicon strip in oxide. The grid is periodic along the strip, so it resonates at the frequency at
# which one guided wavelength fits. Two mirror walls keep the TE mode and leave a quarter of the cross-section.
model: maxwell3d
grid: {size: [0.65 um, 0.9 um, 0.8 um], spacing: 25 nm}
time: {duration: 90 fs}
boundaries: {x: periodic, y_min: pec, z_min: pmc, y_max: cpml, z_max: cpml}
materials:
  silicon: {index: 3.476}
  oxide: {index: 1.444}
background: oxide
geometry:
  - {shape: box, min: [-.inf, -250 nm, -110 nm], max: [.inf, 250 nm, 110 nm], material: silicon}
sources:
  - {type: current, component: Ey, center: [0.175 um, 12.5 nm, 0], waveform: &pulse {type: gaussian, frequency: 193 THz, width: 5 fs}}
  - {type: current, component: Ey, center: [0.5 um, 12.5 nm, 0], amplitude: -1, waveform: *pulse}
monitors:
  - {name: modes, type: resonances, center: [0.2 um, 50 nm, 20 nm], component: Ey, band: [160 THz, 225 THz]}
output:
  snapshots: {every: 815, components: [Ey]}
