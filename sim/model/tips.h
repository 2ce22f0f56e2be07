// The tips of tears and notches, where the border turns sharply inwards.
//
// Stress rises towards one as 1 / sqrt(r), and a mesh shows that only down to r = its edge. The
// tension there is multiplied by sqrt(1 + edge / 5 mm), so that a tear runs at about the same load
// on any mesh.
#pragma once

#include "sim/model/model.h"

// Fills the model's `concentration`, once it has its charts and edges. False if there is no memory.
bool tips_find(model *m);
