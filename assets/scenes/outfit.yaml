# A blouse and slacks are cut from their sewing patterns and put on a figure, which then walks.
time: {fps: 24, frames: 60, sew: 1, settle: 1}
camera: {position: [2.9, 1.3, 3.9], target: [0, 0.8, 1.4], fov: 35}
cloths:
  - {name: blouse, pattern: blouse, edge: 0.02, layer: 1, color: [0.9, 0.8, 0.55]}
  - {name: slacks, pattern: slacks, edge: 0.025, material: wool, color: [0.25, 0.35, 0.3]}
colliders:
  - {name: walker, mesh: walker, cache: walker, cache_fps: 12}
  - plane: {point: [0, 0, 0], normal: [0, 1, 0]}
