# A Gaussian pulse in a conducting box. The pulse is wide, so that no cell is zero.
model: tmz
grid: {cells: [4096, 4096], size: [1 m, 1 m]}
time: {steps: 2000}
initial:
  - {component: Ez, shape: gaussian, center: [0.47 m, 0.52 m], width: 0.17 m}
