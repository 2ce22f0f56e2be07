# A tilted cotton square falls to the ground and folds over itself.
time: {fps: 30, frames: 90}
cloths:
  - name: sheet
    grid: {size: [1, 1], particles: [64, 64]}
    rotate: [65, 0, 20]
    translate: [0, 0.65, 0]
    material: cotton
colliders:
  - plane: {point: [0, 0, 0], normal: [0, 1, 0]}
