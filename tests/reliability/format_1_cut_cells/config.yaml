# The first release gave the cut cells of these wires other poles, and let the thin wall leak.
model: tez
grid: {cells: [24, 20], spacing: 5 nm}
time: {steps: 60}
materials:
  metal: {epsilon: 4, poles: [{type: drude, frequency: 2000 THz, damping: 100 THz}]}
  dye: {epsilon: 2, poles: [{type: lorentz, frequency: 900 THz, damping: 200 THz, delta_epsilon: 1}]}
geometry:
  - {shape: circle, center: [42 nm, 48 nm], radius: 22 nm, material: dye}
  - {shape: circle, center: [49 nm, 51 nm], radius: 16 nm, material: metal}
  - {shape: polygon, vertices: [[82 nm, 10 nm], [84 nm, 10 nm], [104 nm, 90 nm], [102 nm, 90 nm]], material: pec}
initial: [{component: Hz, shape: gaussian, center: [70 nm, 45 nm], width: 40 nm}]
monitors: [{name: w, type: energy, every: 20}]
output: {checkpoint: {every: 60}}
