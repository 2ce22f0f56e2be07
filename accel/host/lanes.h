// The lanes of accel/host/wide.h on a processor: the compiler's vector types.
#pragma once

#if WIDE_BYTES == 32 || defined __AVX512F__
#include <immintrin.h>
#elif defined __x86_64__
#include <xmmintrin.h>
#endif

#define PASTE_(a, b) a##_##b
#define PASTE(a, b) PASTE_(a, b)
#define VARIANT_OF(name) PASTE(name, VARIANT)

#if REAL_BYTES == 4
typedef int32_t real_bits;
#define real_sqrt sqrtf
#else
typedef int64_t real_bits;
#define real_sqrt sqrt
#endif

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_THREE(k) _Pragma("GCC unroll 3") for (size_t k = 0; k < 3; k++)

// Stores of vectors may alias anything, so a pass keeps a copy of its context.
#define OWN_CONTEXT(type) (&((struct { type copy; }){*CONTEXT(type)}).copy)
// NOLINTEND(bugprone-macro-parentheses)

typedef real_bits wide_mask __attribute__((vector_size(WIDE_BYTES)));
typedef uint32_t wide_index __attribute__((vector_size(4 * LANES), may_alias));
typedef int32_t index_mask __attribute__((vector_size(4 * LANES)));
typedef float wide_float __attribute__((vector_size(4 * LANES), may_alias));

// ---- Lanes -------------------------------------------------------------------------------------

INLINE wide splat(real value)
{
    return value - (wide){0};
}

INLINE wide pick(wide_mask condition, wide yes, wide no)
{
    return (wide)((condition & (wide_mask)yes) | (~condition & (wide_mask)no));
}

// The compiler does not find these in a pick.
#if LANES == 16 && defined __AVX512F__
#define FLOAT_INTRINSIC(name) _mm512_##name##_ps
#elif LANES == 8 && WIDE_BYTES == 32
#define FLOAT_INTRINSIC(name) _mm256_##name##_ps
#elif LANES == 4 && WIDE_BYTES == 16 && defined __x86_64__
#define FLOAT_INTRINSIC(name) _mm_##name##_ps
#endif

INLINE wide wide_min(wide a, wide b)
{
#ifdef FLOAT_INTRINSIC
    return FLOAT_INTRINSIC(min)(a, b);
#else
    return pick(a < b, a, b);
#endif
}

INLINE wide wide_max(wide a, wide b)
{
#ifdef FLOAT_INTRINSIC
    return FLOAT_INTRINSIC(max)(a, b);
#else
    return pick(a > b, a, b);
#endif
}

INLINE wide wide_abs(wide a)
{
    return (wide)((wide_mask)a & ~(wide_mask)splat((real)-0.0));
}

INLINE wide wide_sqrt(wide a)
{
    wide root;
    for (int k = 0; k < LANES; k++)
        root[k] = real_sqrt(a[k]);
    return root;
}

#if REAL_BYTES == 4
INLINE quad fold_quads(wide a)
{
#if LANES == 4
    return a;
#else
#define PART(k) __builtin_shufflevector(a, a, k, (k) + 1, (k) + 2, (k) + 3)
#if LANES == 8
    return PART(0) + PART(4);
#else
    return (PART(0) + PART(4)) + (PART(8) + PART(12));
#endif
#undef PART
#endif
}
#endif

INLINE real wide_sum(wide a)
{
#if REAL_BYTES == 4
    const quad q = fold_quads(a);
    return (q[0] + q[2]) + (q[1] + q[3]);
#else
    real sum = 0;
    for (int k = 0; k < LANES; k++)
        sum += a[k];
    return sum;
#endif
}

INLINE wide_index lane_numbers(void)
{
    static const uint32_t numbers[16]
        __attribute__((aligned(64))) = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return *(const wide_index *)numbers;
}

INLINE wide_mask widen(index_mask mask)
{
    return __builtin_convertvector(mask, wide_mask);
}

// Bit k is lane k.
INLINE unsigned mask_bits(wide_mask mask)
{
#if LANES == 16 && defined __AVX512F__
    return _mm512_movepi32_mask((__m512i)mask);
#elif defined FLOAT_INTRINSIC
    return (unsigned)FLOAT_INTRINSIC(movemask)((wide)mask);
#else
    const wide_mask bits = mask & widen((index_mask)(1 << lane_numbers()));
    real_bits all = 0;
    for (int k = 0; k < LANES; k++)
        all |= bits[k];
    return (unsigned)all;
#endif
}

INLINE bool any(wide_mask mask)
{
    return mask_bits(mask) != 0;
}

// For a stream that is read in order: asks for what lies a page further on, since the processor's
// own prefetcher stops at the end of each page.
INLINE void prefetch(const void *read, size_t bytes)
{
#pragma GCC unroll 16
    for (size_t line = 0; line < bytes; line += 64)
        __builtin_prefetch((const char *)read + 4096 + line, 0, 2);
}

INLINE real wide_greatest(wide a)
{
    real most = a[0];
    for (int k = 1; k < LANES; k++)
        most = most > a[k] ? most : a[k];
    return most;
}

// Towards zero.
INLINE wide wide_truncate(wide a)
{
    return __builtin_convertvector(__builtin_convertvector(a, wide_mask), wide);
}

// Which of the items from `first` on are within a span.
INLINE wide_mask lanes_within(size_t first, span s)
{
    const index_mask item = (index_mask)lane_numbers() + (int32_t)first;
    return widen((item >= (int32_t)s.first) & (item < (int32_t)s.end));
}

INLINE bool indices_differ(const uint32_t *index)
{
    return any(widen(*(const wide_index *)index != *index));
}

// ---- Quads to lanes and back -------------------------------------------------------------------
//
// Loads and a transpose, because hardware gathers are several times slower. FROM_QUADS(at) gives
// the wide4 whose lane k is the quad at(k), and TO_QUADS(at, value) is its inverse.

#if REAL_BYTES == 4

#if LANES == 4
#define EACH_QUAD(a, b, c, d) a, b, c, d
#define JOIN(at, k) at(k)
#define SPLIT(at, k, value) (at(k) = (value))
#elif LANES == 8
#define EACH_QUAD(a, b, c, d) a, b, c, d, (a) + 4, (b) + 4, (c) + 4, (d) + 4
#define JOIN(at, k) _mm256_set_m128(at((k) + 4), at(k)) // inserts straight from memory
#define SPLIT(at, k, value) (at(k) = QUAD_OF(value, 0), at((k) + 4) = QUAD_OF(value, 4))
#else
#define EACH_QUAD(a, b, c, d)                                                                      \
    a, b, c, d, (a) + 4, (b) + 4, (c) + 4, (d) + 4, (a) + 8, (b) + 8, (c) + 8, (d) + 8, (a) + 12,  \
        (b) + 12, (c) + 12, (d) + 12
#ifdef __AVX512F__ // the tests also build this width without it
#define INSERT(into, at, k, part) _mm512_insertf32x4(into, at((k) + 4 * (part)), part)
#define JOIN(at, k)                                                                                \
    INSERT(INSERT(INSERT(_mm512_castps128_ps512(at(k)), at, k, 1), at, k, 2), at, k, 3)
#else
#define JOIN_HALF(at, k) __builtin_shufflevector(at(k), at((k) + 4), 0, 1, 2, 3, 4, 5, 6, 7)
#define JOIN(at, k)                                                                                \
    __builtin_shufflevector(JOIN_HALF(at, k), JOIN_HALF(at, (k) + 8), EACH_QUAD(0, 1, 2, 3))
#endif
#define SPLIT(at, k, value)                                                                        \
    (at(k) = QUAD_OF(value, 0), at((k) + 4) = QUAD_OF(value, 4), at((k) + 8) = QUAD_OF(value, 8),  \
     at((k) + 12) = QUAD_OF(value, 12))
#endif
#define QUAD_OF(value, k) __builtin_shufflevector(value, value, k, (k) + 1, (k) + 2, (k) + 3)

// Transposes each group of four lanes.
INLINE wide4 transpose(wide a, wide b, wide c, wide d)
{
    const wide ab_low = __builtin_shufflevector(a, b, EACH_QUAD(0, LANES, 1, LANES + 1));
    const wide cd_low = __builtin_shufflevector(c, d, EACH_QUAD(0, LANES, 1, LANES + 1));
    const wide ab_high = __builtin_shufflevector(a, b, EACH_QUAD(2, LANES + 2, 3, LANES + 3));
    const wide cd_high = __builtin_shufflevector(c, d, EACH_QUAD(2, LANES + 2, 3, LANES + 3));
    return (wide4){
        {__builtin_shufflevector(ab_low, cd_low, EACH_QUAD(0, 1, LANES, LANES + 1)),
         __builtin_shufflevector(ab_low, cd_low, EACH_QUAD(2, 3, LANES + 2, LANES + 3)),
         __builtin_shufflevector(ab_high, cd_high, EACH_QUAD(0, 1, LANES, LANES + 1))},
        __builtin_shufflevector(ab_high, cd_high, EACH_QUAD(2, 3, LANES + 2, LANES + 3))};
}

#define FROM_QUADS(at) transpose(JOIN(at, 0), JOIN(at, 1), JOIN(at, 2), JOIN(at, 3))
#define TO_QUADS(at, value)                                                                        \
    do {                                                                                           \
        const wide4 t = transpose((value).xyz.x, (value).xyz.y, (value).xyz.z, (value).w);         \
        SPLIT(at, 0, t.xyz.x);                                                                     \
        SPLIT(at, 1, t.xyz.y);                                                                     \
        SPLIT(at, 2, t.xyz.z);                                                                     \
        SPLIT(at, 3, t.w);                                                                         \
    } while (0)

#else

#if LANES == 2
#define ACROSS(at, c) ((wide){at(0)[c], at(1)[c]})
#elif LANES == 4
#define ACROSS(at, c) ((wide){at(0)[c], at(1)[c], at(2)[c], at(3)[c]})
#else
#define ACROSS(at, c)                                                                              \
    ((wide){at(0)[c], at(1)[c], at(2)[c], at(3)[c], at(4)[c], at(5)[c], at(6)[c], at(7)[c]})
#endif

#define FROM_QUADS(at) ((wide4){{ACROSS(at, 0), ACROSS(at, 1), ACROSS(at, 2)}, ACROSS(at, 3)})
#define TO_QUADS(at, value)                                                                        \
    for (size_t k = 0; k < LANES; k++)                                                             \
        at(k) = (quad){(value).xyz.x[k], (value).xyz.y[k], (value).xyz.z[k], (value).w[k]};

#endif

INLINE wide4 gather(const quad *source, const uint32_t *index)
{
#define AT(k) source[index[k]]
    return FROM_QUADS(AT);
#undef AT
}

INLINE wide4 load_quads(const quad *source)
{
#define AT(k) source[k]
    return FROM_QUADS(AT);
#undef AT
}

INLINE void store_quads(quad *target, size_t stride, wide4 value)
{
#define AT(k) target[(k)*stride]
    TO_QUADS(AT, value);
#undef AT
}

// The sum of the lanes of each of four vectors.
INLINE quad sum_lanes(wide4 a)
{
#if REAL_BYTES == 4
    const wide4 t = transpose(a.xyz.x, a.xyz.y, a.xyz.z, a.w);
    return fold_quads((t.xyz.x + t.xyz.y) + (t.xyz.z + t.w));
#else
    return (quad){wide_sum(a.xyz.x), wide_sum(a.xyz.y), wide_sum(a.xyz.z), wide_sum(a.w)};
#endif
}

INLINE wide gather_reals(const real *source, const uint32_t *index)
{
    wide value;
    for (int k = 0; k < LANES; k++)
        value[k] = source[index[k]];
    return value;
}

// From one field of a slice.
INLINE wide look_up(const real *values, wide_index places)
{
#if LANES == 16 && defined __AVX512F__
    return _mm512_permutexvar_ps((__m512i)places, *(const wide *)values);
#elif LANES == 8 && WIDE_BYTES == 32
    return _mm256_blendv_ps(_mm256_permutevar8x32_ps(*(const wide *)values, (__m256i)places),
                            _mm256_permutevar8x32_ps(*(const wide *)(values + 8), (__m256i)places),
                            (wide)(places << 28));
#else
    return gather_reals(values, (const uint32_t *)&places);
#endif
}

INLINE wide4 splat_quad(const quad *source)
{
    const quad q = *source;
    return (wide4){{splat(q[0]), splat(q[1]), splat(q[2])}, splat(q[3])};
}

INLINE wide4 load_strided(const quad *source, size_t stride)
{
#define AT(k) source[(k)*stride]
    return FROM_QUADS(AT);
#undef AT
}

// ---- Floats and doubles, whatever a real is ----------------------------------------------------

INLINE wide load_floats(const float *source)
{
    return __builtin_convertvector(*(const wide_float *)source, wide);
}

INLINE void store_floats(float *target, wide a)
{
    *(wide_float *)target = __builtin_convertvector(a, wide_float);
}

INLINE wide gather_floats(const float *source, const uint32_t *index)
{
    wide value = {0};
    for (int k = 0; k < LANES; k++)
        value[k] = source[index[k]];
    return value;
}

INLINE wide4 load_float4s(const float4 *source)
{
#define AT(k) __builtin_convertvector(source[k], quad)
    return FROM_QUADS(AT);
#undef AT
}

INLINE void store_float4s(float4 *target, wide4 a)
{
    quad quads[LANES];
    store_quads(quads, 1, a);
    for (size_t k = 0; k < LANES; k++)
        target[k] = __builtin_convertvector(quads[k], float4);
}

typedef double double_quad __attribute__((vector_size(32), may_alias));

// Of points that are aligned fours of doubles. Only the differences are rounded.
INLINE wide3 gather_differences(const void *points, const uint32_t *from, const uint32_t *to)
{
    const double_quad *all = points;
#define AT(k) __builtin_convertvector(all[to[k]] - all[from[k]], quad)
    return FROM_QUADS(AT).xyz;
#undef AT
}

// From one point to those from `first` on.
INLINE wide3 load_differences(const void *points, size_t from, size_t first)
{
    const double_quad *all = points;
#define AT(k) __builtin_convertvector(all[first + (k)] - all[from], quad)
    return FROM_QUADS(AT).xyz;
#undef AT
}
