// All that changes as a simulation runs. With the contact cache it is all that the next step
// depends on, and so what a checkpoint holds.
#pragma once

#include "accel/host/pool.h"
#include "sim/math/aabb.h"

// How something outside the cloth acts on a particle, in the system as it was last assembled.
typedef enum outside_hold { HOLD_NONE, HOLD_SPRING, HOLD_FILTER } outside_hold;

typedef GLOBAL struct state {
    uint32_t frame;
    uint32_t lead_in;                 // frames to go before time 0
    bool is_cutting;                  // only within a frame; see step/cut.h
    double progress;                  // likewise: how far through it a tear has come
    double step_size;                 // s to try next
    double last_step;                 // s; 0 before the first
    vec3 wind;                        // m/s
    vec3 drift;                       // m that it has carried its eddies
    LIST(struct topology) topologies; // (cloths)
    LIST(struct gas_state) gases;     // (cloths)
    LIST(struct collider_state) colliders;
    LIST(struct pin) pins;
    pool memory; // of their arrays

    // The mesh's attributes, each with a row in world/attributes.c.
    GLOBAL vec3 *x, *next_x;             // m
    GLOBAL vec3 *v, *next_v;             // m/s, the mean over the last step
    GLOBAL vec3 *acceleration;           // m/s^2, as step/integrator.h carries it on
    GLOBAL float *roughness;             // m/s^2 by which the last step changed that
    GLOBAL float4 *stress, *next_stress; // (faces) N/m: uu, vv and uv, as the last solve left it;
                                         // and the slack of shear
    GLOBAL float *bend, *next_bend;      // (hinges) radians from rest, of any size
    // Only with hysteresis, on faces; see forces/hysteresis.h.
    GLOBAL float4 *shear_friction;    // the spring in N/m, its anchor, and the peak
    GLOBAL float4 *bend_friction;     // the anchor's uu, vv and uv in 1/m, and the peak
    GLOBAL float4 *plastic_curvature; // likewise; only where some fabric yields
    GLOBAL uint8_t
        *coarsen_votes; // the reviews of detail in a row that have not wanted the particle
    GLOBAL struct filter_contact *filter_contacts, *next_filter_contacts;
    GLOBAL struct last_load *last_loads;
    GLOBAL uint32_t *pin_index; // its place among the pins' targets in this step, if it has one
    GLOBAL bool *pinned;        // next_v is given, and no force changes it
    GLOBAL float *theta;        // what the limiter has left of it
    GLOBAL uint8_t *holds, *last_holds; // an outside_hold
    pool attribute_memory;
} state;

// Now, which is half a step later than v is.
INLINE vec3 state_velocity(const state *s, uint32_t particle)
{
    return vec3_mad(s->v[particle], s->last_step / 2, s->acceleration[particle]);
}
