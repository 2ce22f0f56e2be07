// A two-step implicit method with a limiter. A step of length h from x, after one of length h0 and
// mean velocity v, seeks the mean velocity u for which
//
//   M (a + theta (a - a0)) = f(x + h u, u)        a = 2 (u - v) / (h + h0)
//
// The second term carries the acceleration on to the step's end, where the force is taken. theta =
// 0 is Baraff and Witkin's backward Euler, in which a swing of frequency w loses pi w h a cycle.
// theta = 1 is Houbolt's method, which is of second order and still damps stiff modes at once.
//
// An impact is a spike in a. Carried on, it would throw the cloth back at its full speed. So, as a
// flux limiter does at a shock, each particle's theta falls where a - a0 is large beside a0.
//
// The trial holds a guess at u, and the linear system is that of a Newton correction to it.
#pragma once

#include "sim/world/world.h"

// The first guess: u = v + h a0 / 2 where a piece moves smoothly, down to u = v where it does not.
// Pins prescribe their own. False if there is no memory.
bool integrator_predict(world *w);

// A = M' - h D - h^2 K and b = h f - h M (a + theta (a - a0)) at the guess, with every force,
// constraint and contact; M' is the derivative of that last term in u. False if there is no memory.
bool integrator_assemble(world *w);

// Adds the solution to the guess, and fills the sums `reviewed`.
void integrator_update(world *w);

// J that the last solve's error has put into a piece that is settling: the work of the force that
// it left out, -r . u, about the centre of mass. It is 0 for any other piece.
double integrator_error_work(const world *w, uint32_t index);

// Fills the sums `measured`, from the trial as it is now.
void integrator_measure(world *w);

// Between steps. Makes the trial the state at a standstill, and hands that to the forces.
void integrator_stand_still(world *w);

// Makes the trial the state.
void integrator_accept(world *w);

// Completes a state that backward Euler left, as checkpoints of version 1 hold.
void integrator_adopt_euler_state(world *w);

// Sets the sums of each piece that follow from the state alone.
void integrator_measure_pieces(world *w);
