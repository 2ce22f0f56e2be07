# A ball is driven through a sheet that is stretched on a frame. Detail gathers at the tips of the tears.
time: {fps: 30, frames: 60}
camera: {position: [0.75, 0.8, 1.55], target: [0, 0.55, 0], fov: 35}
cloths:
  - name: sheet
    grid: {size: 0.8, particles: 17}
    rotate: [90, 0, 0]
    translate: [0, 0.55, 0]
    material: {preset: cotton, tear: [250, 200]}
    detail: {levels: 2}
    color: [0.85, 0.8, 0.7]
    pins:
      - box: {min: [-1, 0.949, -1], max: [1, 1, 1]}
      - box: {min: [-1, 0, -1], max: [1, 0.151, 1]}
      - box: {min: [-1, 0, -1], max: [-0.399, 1, 1]}
      - box: {min: [0.399, 0, -1], max: [1, 1, 1]}
colliders:
  - sphere: {center: [0.02, 0.57, -0.22], radius: 0.17}
    keys: [{time: 0}, {time: 1.5, translate: [0, 0, 0.6], ease: smooth}]
  - plane: {point: [0, 0, 0], normal: [0, 1, 0]}
