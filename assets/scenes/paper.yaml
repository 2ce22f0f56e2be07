# A sheet of paper is folded in half, pressed and let go. It keeps the crease.
time: {fps: 30, frames: 105}
camera: {position: [0.2, 0.22, 0.55], target: [-0.04, 0.04, 0], fov: 35}
cloths:
  - name: paper
    grid: {size: [0.28, 0.2], particles: [57, 11]}
    translate: [0, 0.0005, 0]
    color: [0.95, 0.94, 0.9]
    material: {density: 0.08, stretch: 50000, shear: 20000, bend: 0.0004, damping: 0.003,
               thickness: 0.001, friction: 0.3, yield_curvature: 120}
    pins:
      - box: {min: [-1, -1, -1], max: [-0.139, 1, 1]}
      - box: {min: [0.134, -1, -1], max: [1, 1, 1]}
        pivot: [0, 0.003, 0]
        keys: [{time: 0}, {time: 1.2, rotate: [0, 0, 180], ease: smooth}]
        release: 2.4
colliders:
  - box: {center: [0, 0.2, 0], size: [0.1, 0.02, 0.24]}
    keys:
      - {time: 0.9}
      - {time: 1.7, translate: [0, -0.186, 0], ease: smooth}
      - {time: 1.9, translate: [0, -0.186, 0]}
      - {time: 2.4, translate: [0.2, 0, 0], ease: smooth}
  - plane: {point: [0, 0, 0], normal: [0, 1, 0]}
