# The run in 1/ has checkpoints of version 1, which every later version must resume. It was made by
#   tela run 1.yaml -o 1 --format pc2,usd --frames 2 && rm 1/{*.usda,*.json,*.csv,*older*}
time: {fps: 10, frames: 3, sew: 0.5, settle: 0.2}
cloths:
  - name: cuff
    grid: {size: [0.7, 0.2], particles: [9, 3]}
    translate: [0, 0.1, 0]
    seams: [[0, 8], [9, 17], [18, 26]]
    detail: {levels: 1}
    pins: [{vertices: [4], attach: arm}]
colliders:
  - name: arm
    capsule: {from: [0, 0, -0.4], to: [0, 0, 0.4], radius: 0.08}
    keys: [{time: 0}, {time: 1, translate: [0, 0, 0.5]}]
