// What Assimp does not say of a glTF file.
#pragma once

#include <stdbool.h>

// Whether one of its animations has splines, or steps that are more than a constant.
bool gltf_has_curves(const char *path, unsigned animation);
