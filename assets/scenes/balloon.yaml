# Two discs are sewn together at the rim, blown up, and dropped.
time: {fps: 30, frames: 90, sew: 0.5}
camera: {position: [0.9, 0.75, 1.25], target: [0, 0.36, 0], fov: 35}
cloths:
  - name: balloon
    mesh: balloon
    rotate: [-20, 0, 0]
    translate: [0, 0.42, 0]
    material: {preset: silk, shear: 300}
    pressure: 40
    detail: {levels: 2}
    color: [0.9, 0.6, 0.1]
colliders:
  - plane: {point: [0, 0, 0], normal: [0, 1, 0]}
