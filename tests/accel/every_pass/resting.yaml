# See troubled.yaml.
time: {fps: 120, frames: 3, sew: 0.01}
solver: {tolerance: 0.5, preconditioner: jacobi}
gravity: [0, -0.01, 0]
cloths:
  - {name: sewn, mesh: panels.obj, translate: [0.3, 0.001, 0]}
  - name: pinned
    grid: {size: 0.1, particles: 2}
    translate: [0, 0.1, 0]
    detail: {levels: 1}
    pins: [{vertices: [0, 1, 2]}, {vertices: [3], stiffness: 10, max_distance: 0.01}]
colliders:
  - plane: {}
  - sphere: {center: [0, 0.09, 0], radius: 0.009}
