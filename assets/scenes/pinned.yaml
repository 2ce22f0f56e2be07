# A cotton square, held by two opposite corners, sinks onto a sphere.
time: {fps: 30, frames: 60}
cloths:
  - name: sheet
    grid: {size: [1, 1], particles: [64, 64]}
    translate: [0, 0.67, 0]
    material: cotton
    pins:
      - box: {min: [-0.501, 0, -0.501], max: [-0.499, 1, -0.499]}
      - box: {min: [0.499, 0, 0.499], max: [0.501, 1, 0.501]}
colliders:
  - sphere: {center: [0, 0.4, 0], radius: 0.25}
  - plane: {point: [0, 0, 0], normal: [0, 1, 0]}
