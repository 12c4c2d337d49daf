# A short dipole antenna radiates beside a dielectric sphere.
#
# The run gives the radiated power over a band, the radiation pattern at 2.4 GHz, and a film of the plane y = 0.

model: maxwell3d           # all six components

grid:
  cells: 72                # one value serves every axis
  spacing: 4 mm
  origin: -144 mm

time:
  duration: 8 ns

boundaries:
  all: cpml                # an absorbing layer, 10 cells thick, inside the grid

materials:
  plastic: {epsilon: 2.6, conductivity: 1 mS/m}

geometry:
  - {shape: sphere, center: [25 mm, 0, 0], radius: 40 mm, material: plastic}

sources:
  - type: current
    component: Ez
    center: [-40 mm, 0, 0] # without a size, a point
    amplitude: 1 mA m      # current times length
    waveform: {type: gaussian, frequency: 2.4 GHz, width: 0.5 ns}

monitors:
  - name: radiated
    type: flux             # a closed box counts the power that flows out
    center: [0, 0, 0]
    size: 176 mm
    frequencies: {min: 1.8 GHz, max: 3 GHz, count: 13}
  - name: pattern
    type: far_field
    center: [0, 0, 0]
    size: 176 mm
    frequencies: [2.4 GHz]
    theta: {min: 0 deg, max: 180 deg, count: 37}   # from +z
    phi: {min: 0 deg, max: 355 deg, count: 72}     # from +x toward +y

output:
  snapshots:
    every: 20
    components: [Ez]
    region: {center: [0, 0, 0], size: [.inf, 0, .inf]}   # a plane; without a region, the whole volume
