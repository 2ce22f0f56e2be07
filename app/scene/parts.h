// The readers of a scene's larger parts.
#ifndef APP_SCENE_PARTS_H
#define APP_SCENE_PARTS_H

#include "app/scene/mesh.h"
#include "app/scene/scene.h"
#include "app/scene/values.h"

// Each comment gives the type of the target.
reader read_cloths;    // scene
reader read_colliders; // scene
reader read_material;  // tela_material, which holds the default
reader read_keys;      // tela_animation
reader read_pivot;     // tela_animation
reader read_box;       // scene_box

// These read a key of a cloth whose geometry is `mesh`. The seams may be absent, and are followed
// by those of the cloth's file.
bool read_pins(const entry *pins, const scene_mesh *mesh, scene_cloth *cloth);
bool read_regions(const entry *regions, const scene_mesh *mesh, scene_cloth *cloth);
bool read_seams(const entry *list, const scene_mesh *mesh, scene_cloth *cloth);

// Once the cloths and colliders are read, finds the collider that each attached pin names.
bool attach_pins(scene *s, problem *p);

// Opens and checks the cache of the collider at `e`, and gives the collider its shape at time 0.
bool read_deformation(const entry *e, const scene_mesh *mesh, scene_collider *collider);

#endif
