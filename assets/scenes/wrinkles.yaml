# A sheet of 289 vertices is pinched, twisted and lifted. Detail comes where it wrinkles.
time: {fps: 30, frames: 120}
camera: {position: [0.75, 0.85, 1.1], target: [0, 0.03, 0], fov: 35}
cloths:
  - name: sheet
    grid: {size: [1.2, 1.2], particles: [17, 17]}
    translate: [0, 0.0011, 0]
    material: {preset: cotton, bend: 2e-5}
    detail: {levels: 3}
    color: [0.1, 0.45, 0.5]
    pins:
      - box: {min: [-0.08, 0, -0.08], max: [0.08, 1, 0.08]}
        keys:
          - {time: 0.1}
          - {time: 1.3, rotate: [0, 90, 0], translate: [0, 0.04, 0]}
          - {time: 2.3, rotate: [0, 130, 0], translate: [0, 0.3, 0]}
        release: 2.8
colliders:
  - plane: {point: [0, 0, 0], normal: [0, 1, 0]}
