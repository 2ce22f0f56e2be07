# With resting.yaml, it launches every pass in as few steps as may be, for Oclgrind.
time: {fps: 240, frames: 2, sew: 0}
solver: {tolerance: 0.5, preconditioner: jacobi}
output: {loads: true}
cloths:
  - name: pushed
    grid: {size: 0.1, particles: 3}
    translate: [0, 0.0009, 0]
    material: {preset: cotton, hysteresis: 0.3, yield_curvature: 100, tear: 1000}
  - {name: on_top, grid: {size: 0.06, particles: 2}, translate: [0.003, 0.0028, 0.002]}
  - name: creased
    grid: {size: 0.01, particles: 2}
    translate: [0.3, 0, 0]
    material: {stretch: 1000, bend: 1e-3}
    pins: [{vertices: [0, 1, 3]}, {vertices: [2], stiffness: 100, keys: [{time: 0}, {time: 0.005, translate: [0, 0.005, 0]}]}]
  - {name: crossing, grid: {size: 0.02, particles: 2}, rotate: [0, 10, 80], translate: [0.042, 0.005, 0.03]}
  - {name: pinched, grid: {size: 0.02, particles: 2}, translate: [0, -0.0635, 0]}
  - {name: open, grid: {size: [0.1, 0.01], particles: [4, 2]}, translate: [0.5, 0, 0], seams: [[0, 3]], sealed: true, pins: [{vertices: [0, 3]}]}
colliders:
  # One of its corners is inside a second wedge.
  - {mesh: wedge0.obj, cache: wedge%d.obj}
  - {plane: {point: [0, -0.0645, 0]}, keys: [{time: 0}, {time: 0.01, translate: [0, 0.006, 0]}]}
