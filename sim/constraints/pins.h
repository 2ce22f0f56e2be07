// Pins within a step. An exact pin is a filter constraint on a particle's velocity; the others are
// springs.
#pragma once

#include "sim/constraints/tether.h"
#include "sim/model/trial.h"

// Where a pin is at the two ends of the step.
typedef struct pin_poses {
    pose from, to;
} pin_poses;

// And where it holds a particle then, in its own frame. Unless that follows a collider that
// deforms, it stays the same, and so is sent to a device only once.
typedef struct pin_target {
    uint32_t particle, pin;
    double stiffness, max_distance; // as the pin has them
    double weight;
    vec3 from, to;
} pin_target;

// Between two particles of one pin, and held with them.
typedef struct pinned_midpoint {
    midpoint at;
    uint32_t pin;
} pinned_midpoint;

// The host works out the targets, and passes apply them.
typedef GLOBAL struct pin_work {
    GLOBAL const struct trial *trial;
    GLOBAL const pin_poses *poses; // (pins)
    GLOBAL const pin_target *targets;
    GLOBAL const pinned_midpoint *midpoints;
    uint32_t target_count, midpoint_count;
    bool has_springs, has_limits;
    GLOBAL uint32_t *overshot; // 1 if a solve has let a particle past its greatest distance

    LIST(pin_poses) listed_poses;
    LIST(pin_target) listed_targets;
    LIST(pinned_midpoint) listed_midpoints;
    mirror_copy copies[3]; // of those
} pin_work;

void pins_free(pin_work *work);
void pins_mirror(pin_work *work, mirror *m);

// Sets `pinned`, and next_v where it is true. False if there is no memory.
bool pins_prescribe(pin_work *work);

void pins_add_springs(const pin_work *work);

// After a solve: whether a particle has passed its greatest distance on a thread that was slack in
// the matrix, so that another solve is due.
bool pins_overshoot(pin_work *work);

// Where a pin's pivot is, given its pose at the end of the step.
vec3 pin_pivot(const trial *t, const struct pin *p, const pose *now);

// What holds the particle of a target that is not pinned, at the trial's guess.
PORTABLE tether pin_spring_of(const pin_work *work, uint32_t n);

PASS(prescribe_pins);
PASS(prescribe_midpoints);
PASS(add_pin_springs);
PASS(find_overshoot);
