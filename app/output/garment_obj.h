// A cloth as an OBJ file that a scene can read back: with its polygons, groups and sewing lines,
// and every digit of its numbers.
#pragma once

#include "app/scene/scene_desc.h"

// `positions` are of its input's vertices, and are multiplied by `scale`.
bool garment_obj_write(const char *folder, const char *name, const scene_cloth *cloth,
                       const double *positions, double scale, problem *p);
