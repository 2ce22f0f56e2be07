// Seams are drawn shut by springs, and their particles then become one.
//
// A stitch does not pull on its whole length, which would throw the panels at each other. It
// follows a gap that closes smoothly, with a force that has a limit. What cannot be joined (see
// plan_joints) stays a spring.
#ifndef SIM_SEAMS_H
#define SIM_SEAMS_H

#include "sim/sim.h"

// Makes the springs for the trial as it stands. False if there is no memory.
bool seams_pull(tela_sim *sim);

// After each step of the time for sewing: carries the pieces along, and calms them.
void seams_carry(tela_sim *sim);

// Between frames: joins the particles that have met, if that crosses nothing.
tela_status seams_shut(tela_sim *sim);

// The stitches whose ends are further apart than the cloth is thick.
uint32_t seams_count_open(const tela_sim *sim);

// A flag for each given particle that is the joint of a seam which is not shut yet, or NULL.
const bool *seams_find_open(const cloth *c, pool *memory);

#endif
