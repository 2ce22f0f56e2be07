// How badly a cloth's rest shape fits the mesh in which it starts.
#ifndef APP_SCENE_STRAIN_H
#define APP_SCENE_STRAIN_H

#include "app/scene/scene.h"

#define FITTING_STRAIN 0.1

// Of a simulation that has just started: the share of the cloth's faces that are strained at every
// corner by more than FITTING_STRAIN, beyond what a region's `shrink` asks for.
bool measure_strained_share(const scene_cloth *cloth, tela_sim *sim, tela_id id, double *share,
                            problem *p);

#endif
