// Stitches, as springs whose rest vector shrinks to zero along a smoothstep.
//
// A stitch does not pull on its whole length, which would throw the panels at each other, and its
// force has a limit. Once it is shut it is welded (remesh/seam_weld.h), or else stays a spring.
// A tack is drawn in likewise, to its length, and only pulls.
#pragma once

#include "sim/constraints/stitch_springs.h"
#include "sim/forces/dynamic_blocks.h"
#include "sim/scene/scene.h"

// False if there is no memory. Its pool is the caller's to free.
bool stitches_build(stitch_work *work, const trial *t);
void stitches_mirror(const stitch_work *work, mirror *m);

// The springs, for the trial as it stands.
void stitches_add_terms(stitch_work *work, dynamic_blocks *blocks);

// After each step of the time for sewing: carries the panels along, and damps them.
void stitches_carry_panels(stitch_work *work);

// The stitches whose ends are further apart than the cloth is thick.
uint32_t stitches_count_open(const stitch_work *work);
