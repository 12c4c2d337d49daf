# A pulse on a string meets a heavier part, which reflects a third of it upside down.
#
# The bump splits in two. The left half leaves through the absorbing end. The right half, of height 0.5 mm, reaches
# the heavy part, where waves are half as fast: -1/3 of it comes back and 2/3 goes on.

model: wave1d              # u_tt = speed^2 u_xx

grid:
  size: 10 m
  spacing: 5 mm

time:
  duration: 40 ms          # rounded up to whole steps

boundaries:
  all: absorbing           # or fixed, free, periodic; x_min and x_max set one end

materials:
  light: {speed: 340 m/s}
  heavy: {speed: 170 m/s}

background: light          # wherever no shape is

geometry:
  - {shape: box, min: [6 m], max: [.inf], material: heavy}

initial:                   # the string starts at rest in this shape
  - {component: u, shape: gaussian, center: [2.5 m], width: 0.2 m, amplitude: 1 mm}

monitors:
  - {name: before, type: probe, center: [4 m]}   # sees the pulse, then its reflection
  - {name: after, type: probe, center: [8 m]}    # sees what passes

output:
  snapshots: {every: 50}
