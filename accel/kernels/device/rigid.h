// Rigid motions, the loads on them, and 6 x 6 blocks between the two, stored by columns.
#ifndef ACCEL_KERNELS_DEVICE_RIGID_H
#define ACCEL_KERNELS_DEVICE_RIGID_H

#include "accel/kernels/device/algebra.h"

// A translation and a rotation, or a force and a torque.
typedef struct real6 {
    real3 linear, angular;
} real6;

INLINE real6 make6(real3 linear, real3 angular)
{
    const real6 v = {linear, angular};
    return v;
}

// Zero if k is over 5.
INLINE real6 unit6(unsigned k)
{
    return make6(make3(k == 0 ? 1 : 0, k == 1 ? 1 : 0, k == 2 ? 1 : 0),
                 make3(k == 3 ? 1 : 0, k == 4 ? 1 : 0, k == 5 ? 1 : 0));
}

INLINE real6 zero6(void)
{
    return unit6(6);
}

// a + s b
INLINE real6 mad6(real6 a, real s, real6 b)
{
    return make6(mad3(a.linear, s, b.linear), mad3(a.angular, s, b.angular));
}

INLINE real6 add6(real6 a, real6 b)
{
    return make6(add3(a.linear, b.linear), add3(a.angular, b.angular));
}

INLINE real dot6(real6 a, real6 b)
{
    return dot3(a.linear, b.linear) + dot3(a.angular, b.angular);
}

INLINE real6 load6(GLOBAL const real *v)
{
    return make6(make3(v[0], v[1], v[2]), make3(v[3], v[4], v[5]));
}

INLINE void store6(GLOBAL real *v, real6 value)
{
    v[0] = value.linear.x;
    v[1] = value.linear.y;
    v[2] = value.linear.z;
    v[3] = value.angular.x;
    v[4] = value.angular.y;
    v[5] = value.angular.z;
}

// With d from a centre to a point: the motion at the point, (t + w x d, w); and the load at the
// centre, (f, torque + d x f). Each is the other's transpose.
INLINE real6 shift_motion(real6 v, real3 d)
{
    return make6(add3(v.linear, cross3(v.angular, d)), v.angular);
}

INLINE real6 shift_load(real6 v, real3 d)
{
    return make6(v.linear, add3(v.angular, cross3(d, v.linear)));
}

// Of a block whose columns are `stride` apart.
INLINE real6 apply6(GLOBAL const real *b, size_t stride, real6 v)
{
    real6 sum = mad6(zero6(), v.linear.x, load6(b));
    sum = mad6(sum, v.linear.y, load6(b + stride));
    sum = mad6(sum, v.linear.z, load6(b + 2 * stride));
    sum = mad6(sum, v.angular.x, load6(b + 3 * stride));
    sum = mad6(sum, v.angular.y, load6(b + 4 * stride));
    return mad6(sum, v.angular.z, load6(b + 5 * stride));
}

INLINE real6 apply6_transposed(GLOBAL const real *b, size_t stride, real6 v)
{
    return make6(
        make3(dot6(load6(b), v), dot6(load6(b + stride), v), dot6(load6(b + 2 * stride), v)),
        make3(dot6(load6(b + 3 * stride), v), dot6(load6(b + 4 * stride), v),
              dot6(load6(b + 5 * stride), v)));
}

#endif
