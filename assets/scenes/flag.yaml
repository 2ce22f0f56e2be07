# A flag on a pole, in a gusty wind.
time: {fps: 30, frames: 150}
air: {wind: [7, 0, -1], gusts: 0.5}
camera: {position: [1.1, 1.5, 2.9], target: [0.5, 1.45, 0], fov: 35}
cloths:
  - name: flag
    grid: {size: [1.2, 0.8], particles: [61, 41]}
    rotate: [90, 0, 0]
    translate: [0.62, 1.6, 0]
    material: silk
    color: [0.1, 0.35, 0.75]
    pins:
      - box: {min: [0, 0, -1], max: [0.021, 3, 1]}
colliders:
  - capsule: {from: [0, 0, 0], to: [0, 2.05, 0], radius: 0.015}
  - plane: {point: [0, 0, 0], normal: [0, 1, 0]}
