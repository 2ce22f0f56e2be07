// Adds nodes to a cloth's topology where its faces are too large.
#ifndef SIM_DLOD_SPLITS_H
#define SIM_DLOD_SPLITS_H

#include "sim/model.h"

// `range` is the cloth's part of the model, which stays as it is. Where the budget is short, the
// greatest demands are met first. False if there is no memory.
bool split_on_demand(cloth *c, const model *m, const cloth_range *range, const float *demand);

#endif
