# A cape hangs from the neck of a walking figure, and flies in a wind that rises.
time: {fps: 24, frames: 60, settle: 1}
air:
  wind: {keys: [{time: 0, value: [0, 0, 0]}, {time: 1.5, value: [0.3, 0, -1.8], ease: smooth}]}
  lift: 1
  turbulence: {strength: 0.4, size: 0.4}
camera: {position: [3.2, 1.6, -1.5], target: [0, 0.85, 0.8], fov: 36}
cloths:
  - name: cape
    mesh: walker_cape
    color: [0.7, 0.1, 0.12]
    pins: [{box: {min: [-1, 1.499, -1], max: [1, 2, 1]}, attach: walker}]
colliders:
  - {name: walker, mesh: walker, cache: walker, cache_fps: 12}
  - plane: {point: [0, 0, 0], normal: [0, 1, 0]}
