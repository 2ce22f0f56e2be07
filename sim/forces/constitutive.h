// The energy of stretch and shear, per area at rest, with its first and second derivatives:
//
//   a thread, at strain e:  k (e^2 / 2 + e^3 / (3 e0)) + q (e - e1)^3
//   shear, at w_u . w_v = g:  G (g^2 / 2 + g^6 / (6 g0^4))
//
// The stress is twice the linear one at e0 and at g0. A thread's second term acts only in tension,
// and its third, which is the strain limit, only past e1.
//
// A face stands for cloth that can wrinkle and fold within it, and a mesh that does not give way to
// that locks. So each law has slack, a range in which it is soft. A thread has a fixed amount in
// compression, which begins where the face would buckle. That of shear takes its size and sign from
// the folds round the face, whose bending is already paid for, and so begins at once.
//
// The file that includes this defines the type `number`, a double or a SIMD vector, and
// positive_part for it.
#pragma once

#define THREAD_SLACK 0.01F
#define SLACK_STIFFNESS (1.0F / 64) // of the whole

typedef struct thread_law {
    number stiffness; // k
    number cubic;     // 1 / (3 e0)
    number onset;     // e1
    number wall;      // q
} thread_law;

typedef struct shear_law {
    number stiffness; // G
    number sextic;    // 1 / (6 g0^4)
} shear_law;

// The tangent keeps the full stiffness through the slack, which errs on the safe side of both its
// kinks.
typedef struct response {
    number energy, stress, tangent;
} response;

// What slack of this width takes from a unit stiffness, once the strain is `past` its start.
INLINE response relief(number past, number width)
{
    const number into = positive_part(past), used = into - positive_part(into - width);
    const number stress = (1 - SLACK_STIFFNESS) * used;
    return (response){.energy = stress * (into - 0.5F * used), .stress = stress};
}

// A thread's linear term. `buckling` is the strain at which the face would buckle.
INLINE response linear_response(thread_law law, number strain, number buckling)
{
    const response r = relief(-strain - buckling, (number){0} + THREAD_SLACK);
    return (response){law.stiffness * (0.5F * strain * strain - r.energy),
                      law.stiffness * (strain + r.stress), law.stiffness};
}

// The other two.
INLINE response stiffening_response(thread_law law, number strain)
{
    const number tensile = positive_part(strain), over = positive_part(strain - law.onset);
    const number first = law.stiffness * law.cubic * tensile, second = law.wall * over;
    return (response){first * tensile * tensile + second * over * over,
                      3 * (first * tensile + second * over), 6 * (first + second)};
}

INLINE response thread_response(thread_law law, number strain, number buckling)
{
    const response a = linear_response(law, strain, buckling), b = stiffening_response(law, strain);
    return (response){a.energy + b.energy, a.stress + b.stress, a.tangent + b.tangent};
}

INLINE number shear_past_slack(number shear, number slack)
{
    return positive_part(shear - positive_part(slack)) -
           positive_part(-shear - positive_part(-slack));
}

INLINE response shear_response(shear_law law, number shear, number slack)
{
    const response up = relief(shear, positive_part(slack));
    const response down = relief(-shear, positive_part(-slack));
    const number taut = shear_past_slack(shear, slack), square = taut * taut;
    const number sextic = law.sextic * square * square;
    return (response){law.stiffness *
                          (0.5F * shear * shear - up.energy - down.energy + sextic * square),
                      law.stiffness * (shear - up.stress + down.stress + 6 * sextic * taut),
                      law.stiffness * (1 + 30 * sextic)};
}
