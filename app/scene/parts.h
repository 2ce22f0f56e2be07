// The readers of a scene's larger parts.
#pragma once

#include "app/scene/mesh.h"
#include "app/scene/scene_desc.h"
#include "app/scene/yaml/values.h"

extern const field scene_fields[], cloth_fields[], material_fields[], region_fields[], pin_fields[],
    collider_fields[], key_fields[], map_fields[], bounds_fields[];

// Each comment gives the type of the target.
reader read_cloths;    // scene_desc
reader read_colliders; // scene_desc
reader read_tacks;     // scene_desc, after its cloths
reader read_pivot;     // tela_animation

// Those of a pin or a collider, if it has any.
bool read_keys(const entry *owner, tela_animation *animation, const bool **eased);

extern const range shrink_share;

// Sets all of *fabric. False if there is no preset of that name.
bool load_preset(const loader *l, const char *name, tela_fabric *fabric);

// Reads the `material` of a cloth or a region, if it has one, over what it has by default.
bool read_material(const entry *owner, tela_fabric *fabric, scene_fit *fit);

// These read a key of a cloth whose geometry is `mesh`. The folds and seams may be absent, and are
// joined by those of the cloth's file.
bool read_pins(const entry *pins, const scene_mesh *mesh, scene_cloth *cloth);
bool read_regions(const entry *regions, const scene_mesh *mesh, scene_cloth *cloth);
bool read_maps(const entry *maps, const scene_mesh *mesh, scene_cloth *cloth);
bool read_folds(const entry *list, const scene_mesh *mesh, scene_cloth *cloth);
bool read_seams(const entry *list, const scene_mesh *mesh, scene_cloth *cloth);

// Once the cloths and colliders are read, finds the collider that each attached pin names.
bool attach_pins(scene_desc *s, problem *p);

// Opens and checks the cache that the owner's `key` names, and gives its shape at time 0.
bool read_deformation(const entry *owner, const char *key, const scene_mesh *mesh, scene_cache *c,
                      const double **shape);
