# Two squares, of cotton and silk, slide into a mesh bowl and settle on each other.
time: {fps: 30, frames: 90}
camera: {position: [0.9, 1.25, 1.2], target: [0, 0.25, 0], fov: 35}
cloths:
  - name: cotton
    grid: {size: [0.7, 0.7], particles: [44, 44]}
    rotate: [25, 0, 0]
    translate: [0.08, 0.5, 0]
  - name: silk
    grid: {size: [0.5, 0.5], particles: [36, 36]}
    rotate: [0, 30, 65]
    translate: [-0.05, 1, 0]
    material: silk
colliders:
  - {name: bowl, mesh: bowl, translate: [0, 0.005, 0], friction: 0.25}
  - plane: {point: [0, 0, 0], normal: [0, 1, 0]}
