#include "sim/collision/ccd.h"

// The share of the way from `x` to `to` for which the separation along `direction` stays above
// `least`. Every point's height is linear in time, so this is exact.
HELPER double share_separated(pair_kind kind, const vec3 x[4], const vec3 to[4], vec3 direction,
                              double least)
{
    double now[4];
    double end[4];
    heights_along(x, direction, now);
    heights_along(to, direction, end);
    double share = 1;
    for (int i = 0; i < (int)kind; i++) {
        for (int j = (int)kind; j < 4; j++) {
            const double above = now[i] - now[j] - least;
            const double below = least - (end[i] - end[j]);
            if (below > 0)
                share = min_d(share, above / (above + below));
        }
    }
    return share;
}

// Each move goes as far as the plane between the closest points stays separating. Rounding can only
// make a plane prove less, never too much, so coplanar and parallel pairs need no cases of their
// own; and sliding, which leaves the plane in place, is settled in one move.
PORTABLE ccd_result ccd_conservative_advance(pair_kind kind, const vec3 from[4], const vec3 to[4],
                                             double radius, double clearance, closest *meeting)
{
    enum { MAX_MOVES = 64 };
    vec3 x[4] = {from[0], from[1], from[2], from[3]};
    for (int move = 0; move < MAX_MOVES; move++) {
        *meeting = closest_points(kind, x);
        const double separation = separation_along(kind, x, meeting->normal) - radius;
        if (move == 0) {
            if (!(separation > TOUCHING))
                return CCD_INITIAL_OVERLAP;
            clearance = min_d(clearance, separation / 2);
        } else if (separation < 1.5 * clearance) {
            break;
        }
        const double share = share_separated(kind, x, to, meeting->normal, radius + clearance);
        if (share >= 1)
            return CCD_MISS;
        for (int k = 0; k < 4; k++)
            x[k] = vec3_lerp(x[k], to[k], share);
    }
    return CCD_HIT;
}
