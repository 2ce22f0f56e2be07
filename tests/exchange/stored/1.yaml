# The run in 1/ has checkpoints of version 1, which every later version must resume. It was made by
#   tela run 1.yaml -o 1 --format pc2,usd --frames 2 && rm 1/{*.usda,*.json,*.csv,*older*}
time: {fps: 10, frames: 3, settle: 3}
cloths:
  - name: cuff
    grid: {size: [0.24, 0.1], particles: [9, 3]}
    translate: [0, 0.085, 0]
    seams: [[3, 5]]
    detail: {levels: 1}
    pins: [{vertices: [22], attach: arm}]
colliders:
  - name: arm
    capsule: {from: [0, 0, -0.4], to: [0, 0, 0.4], radius: 0.08}
    friction: 1
    keys: [{time: 0}, {time: 1, translate: [0, 0, 0.1]}]
