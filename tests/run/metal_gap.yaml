# A gap between two blocks of Drude metal, which run into the CPML and make it unstable.
model: tez
grid: {cells: [60, 50], spacing: 10 nm}
time: {steps: 30000}
boundaries: {all: cpml}
materials: {metal: {poles: [{type: drude, frequency: 2180 THz, damping: 4 THz}]}}
geometry:
  - {shape: box, min: [-.inf, -.inf], max: [.inf, 220 nm], material: metal}
  - {shape: box, min: [-.inf, 270 nm], max: [.inf, .inf], material: metal}
sources: [{type: current, component: Ey, center: [300 nm, 245 nm], waveform: {type: ricker, frequency: 500 THz}}]
monitors: [{name: total, type: energy, every: 50}]
run: {backend: cpu, threads: 1}
