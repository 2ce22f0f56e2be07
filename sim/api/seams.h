// The checks of a cloth's seams and folds.
#pragma once

#include "sim/api/sim.h"

// Of the definition alone, and then against its repaired mesh.
tela_status check_seams(tela_sim *sim, const tela_cloth_def *def);
tela_status check_chains(tela_sim *sim, const cloth *c, const tela_cloth_def *def);
