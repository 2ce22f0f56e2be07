// A cloth's polygons and groups as its file has them, for writing it back and for messages.
#pragma once

#include "app/scene/mesh.h"

bool keep_faces(const scene_mesh *m, scene_cloth *cloth, loader *l);
