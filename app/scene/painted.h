// A value for each vertex of a cloth: a list, a file of numbers, or a grey image laid on by its
// UVs.
#pragma once

#include "app/scene/yaml/fields.h"

// The values live in the scene's memory.
bool read_painted(const entry *e, const tela_mesh *mesh, const range *allowed,
                  const double **values);
