// What a user should know of a scene's seams and garments once the lead-in is over.
#pragma once

#include "app/scene/findings.h"

// Warns of seams that are open, and of garments that are too small. free() the items whatever the
// result.
bool scene_fitting(finding_list *list, const scene_desc *s, tela_sim *sim, problem *p);
