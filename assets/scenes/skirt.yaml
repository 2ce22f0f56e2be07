# Four panels are sewn round a figure, which then turns and takes two steps.
time: {fps: 30, frames: 120, sew: 1, settle: 0.7}
camera: {position: [1.9, 1.35, 2.7], target: [0, 0.75, 0.25], fov: 30}
cloths:
  - name: skirt
    mesh: skirt
    material: wool
    rest: pattern
    pattern_scale: 1
    detail: {levels: 2}
    regions:
      - {group: waistband, material: denim, shrink: 0.12}
colliders:
  - name: trunk
    mesh: figure
    group: trunk
    pivot: &hips [0, 0.88, 0]
    keys:
      - &still {time: 0.2}
      - &starting {time: 0.5, rotate: [0, 45, 0]}
      - &stopping {time: 1.3, rotate: [0, 315, 0]}
      - &turned {time: 1.6, rotate: [0, 360, 0]}
      - &waiting {time: 2.1, rotate: [0, 360, 0]}
      - {time: 2.4, rotate: [0, 360, 0], translate: [0, -0.02, 0.15]}
      - {time: 3.0, rotate: [0, 360, 0], translate: [0, -0.02, 0.6]}
      - &arrived {time: 3.3, rotate: [0, 360, 0], translate: [0, 0, 0.75]}
  - name: left
    mesh: figure
    group: left
    pivot: *hips
    keys: [*still, *starting, *stopping, *turned, *waiting,
           {time: 2.4, rotate: [-16, 360, 0], translate: [0, -0.02, 0.15]},
           {time: 3.0, rotate: [16, 360, 0], translate: [0, -0.02, 0.6]}, *arrived]
  - name: right
    mesh: figure
    group: right
    pivot: *hips
    keys: [*still, *starting, *stopping, *turned, *waiting,
           {time: 2.4, rotate: [16, 360, 0], translate: [0, -0.02, 0.15]},
           {time: 3.0, rotate: [-16, 360, 0], translate: [0, -0.02, 0.6]}, *arrived]
  - plane: {point: [0, 0, 0], normal: [0, 1, 0]}
