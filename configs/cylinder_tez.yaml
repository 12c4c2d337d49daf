# Light scatters from a glass cylinder in open space.
#
# One short pulse gives a whole spectrum. In results.h5, /monitors/scattered/flux divided by incident is the
# scattering width in metres, and /monitors/pattern holds the far field.

model: tez                 # 2D, with the fields Hz, Ex and Ey

grid:
  size: [4 um, 4 um]
  spacing: 20 nm           # `fdtd check` prints the cells per wavelength; aim for 20 or more
  origin: [-2 um, -2 um]   # the lower corner

time:
  duration: 1 ps
  until_decayed: 1e-8      # stop sooner, once the energy has fallen to this share of its peak

boundaries:
  all: cpml                # an absorbing layer, 10 cells thick, inside the grid

materials:
  glass: {index: 1.5}

geometry:
  - {shape: circle, center: [0, 0], radius: 0.6 um, material: glass}

sources:
  - type: plane_wave       # the wave exists only inside this box; outside is what the cylinder scatters
    min: [-1 um, -1 um]
    max: [1 um, 1 um]
    direction: [1, 0]
    waveform: {type: gaussian, frequency: 250 THz, width: 5 fs}

monitors:
  - name: scattered
    type: flux             # a closed box counts the power that flows out
    center: [0, 0]
    size: [2.4 um, 2.4 um]
    frequencies: {min: 170 THz, max: 330 THz, count: 81}
  - name: pattern
    type: far_field
    center: [0, 0]
    size: [2.4 um, 2.4 um]
    wavelengths: [1.2 um]
    angles: {min: 0 deg, max: 359 deg, count: 360}

output:
  snapshots: {every: 50, components: [Hz]}
