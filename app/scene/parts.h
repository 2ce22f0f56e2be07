// The readers of a scene's larger parts.
#ifndef APP_SCENE_PARTS_H
#define APP_SCENE_PARTS_H

#include "app/scene/fields.h"
#include "app/scene/mesh.h"
#include "app/scene/scene.h"

// Each comment gives the type of the target.
reader read_cloths;    // scene
reader read_colliders; // scene
reader read_material;  // tela_material, which holds the default
reader read_keys;      // tela_animation
reader read_pivot;     // tela_animation

// Reads the `pins` of a cloth whose geometry is `mesh`.
bool read_pins(const entry *pins, const scene_mesh *mesh, scene_cloth *cloth);

// Likewise its `seams`, which may be absent, followed by those of its file.
bool read_seams(const entry *list, const scene_mesh *mesh, scene_cloth *cloth);

#endif
