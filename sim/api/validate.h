// What the public functions that describe a scene share: they check what they are given, and copy
// it.
#pragma once

#include "sim/api/sim.h"

// Far beyond any scene, and small enough that squares and sums stay finite as floats.
#define LARGEST_NUMBER 1e15

static inline bool usable(const double *numbers, size_t count)
{
    for (size_t k = 0; k < count; k++)
        if (!(fabs(numbers[k]) <= LARGEST_NUMBER))
            return false;
    return true;
}

static inline bool at_least_zero(double number)
{
    return number >= 0 && usable(&number, 1);
}

static inline bool positive(double number)
{
    return number > 0 && usable(&number, 1);
}

#define REQUIRE_VECTOR(sim, vector, name)                                                          \
    REQUIRE(sim, usable(vector, 3), name " must be three finite numbers")
#define REQUIRE_POSITIVE(sim, number, name)                                                        \
    REQUIRE(sim, positive(number), name " must be above 0, not %g", number)
#define REQUIRE_NOT_NEGATIVE(sim, number, name)                                                    \
    REQUIRE(sim, at_least_zero(number), name " must be 0 or more, not %g", number)

tela_status check_placement(tela_sim *sim, const tela_placement *p);
tela_status check_mesh(tela_sim *sim, const tela_mesh *m);
tela_status check_animation(tela_sim *sim, const tela_animation *a);

// `fabric` may be NULL or of an earlier version; `material` stands in for the first.
tela_status read_fabric(tela_sim *sim, const tela_fabric *fabric, const tela_material *material,
                        tela_fabric *whole);

// To a quarter of a nanometre, which drops the rounding that a distant place brings with it.
vec3 offset_between(vec3 from, vec3 to);

// The pose of a frame that is centred on a point of the placed thing.
pose place_in_scene(scene *s, const tela_placement *placement, vec3 center);

// `points` are those of what moves, before `placed`.
motion copy_animation(const scene *s, pool *memory, const tela_animation *a, const bool *eased,
                      const vec3 *points, uint32_t count, const pose *placed);

// Ends a function that has tried to push something onto a list, which now has `count` items.
tela_status report_added(tela_sim *sim, bool pushed, size_t count, tela_id *id);

// Sets it for the end of the next frame.
tela_status read_pose(tela_sim *sim, const double offset[3], const double rotation[4], steering *s);
