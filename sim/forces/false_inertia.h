// What bending's bound B on its Hessian does to the energy, and the cure.
//
// A solve that corrects the velocities by d to u applies the force -B d / h. Where B is far above
// the Hessian and the mass, that is inertia which the cloth does not have. An impact bends a stiff
// piece within a step, and the piece would coast on against its own spring, and so gain energy.
//
// With -B u / h in place of that force, the bound is a damper, which can only take energy out. It
// would slow every swing, so a piece gets it only in a step where the inertia has done work.
#pragma once

#include "sim/forces/forces.h"

// After a solve, with u as the velocities. The second comes after mirror_wait, and sets each
// piece's `bound_work` to -u' B d, or to 0 if it is damped.
void false_inertia_review(forces *f);
void false_inertia_sum(const forces *f, membrane_sums *sums);

// b -= B v, in the pieces of f->damped. The creases' part comes with their blocks.
void false_inertia_damp(forces *f);
