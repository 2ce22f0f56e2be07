// The bundled scenes and their meshes, patterns and caches, which the build compiles in.
#pragma once

#include "assets/embedded.h"

extern const embedded_file bundled_scenes[], bundled_meshes[], bundled_patterns[], bundled_caches[];
