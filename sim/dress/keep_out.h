// What a garment is kept outside of while it is wrapped. Contact has a little friction.
#pragma once

#include "sim/dress/relaxation.h"

// Sets `limbs`: cloth feels only the limbs of the openings that it is near, so a skirt passes
// through the hands, and a shirt's sides through the arms.
void keep_out_assign_limbs(const relaxation *r);

// Of the spheres of the skeleton, at a share of their radii. The first call is iteration 0.
void keep_out_of_skeleton(const relaxation *r, uint32_t iteration, double share);

// After that. The edges across the gaps between panels could pass a limb between their ends.
void keep_long_edges_out_of_skeleton(const relaxation *r, double share);

// A trouser leg, of the other one's half of the space between them. It moves by `most` at most.
void keep_to_own_side(const relaxation *r, const threading *t, double most);

// Of the body less a layer of that depth, and of the other colliders.
void keep_out_of_body(const relaxation *r, double depth);

// Their middles, as a coarse edge cuts into a thin limb.
void keep_edges_out_of_body(const relaxation *r);
