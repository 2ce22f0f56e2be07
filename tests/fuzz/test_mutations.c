// A short, repeatable run of each fuzz target on its seeds, damaged at random.
#include "app/base/arena.h"
#include "tests/fuzz/target.h"
#include "tests/support/random.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SEEDS = 16, LONGEST_PIECE = 24, MAX_CHANGES = 3 };

typedef struct sample {
    char *bytes;
    size_t size;
} sample;

static sample seeds[MAX_SEEDS];
static uint32_t seed_count;
static arena memory;

static sample copy_with_room(const void *bytes, size_t size, arena *to)
{
    sample s = {ARENA_NEW(to, char, size + (size_t)MAX_CHANGES * LONGEST_PIECE), size};
    memcpy(s.bytes, bytes, size);
    return s;
}

static void keep_seed(const void *bytes, size_t size)
{
    assert_true(seed_count < MAX_SEEDS);
    seeds[seed_count++] = copy_with_room(bytes, size, &memory);
}

// How many of the `left` bytes to take: often few.
static size_t piece_length(rng *r, size_t left)
{
    size_t length = rng_below(r, 1 + rng_below(r, LONGEST_PIECE));
    return length < left ? length : left;
}

static void replace(sample *s, size_t at, size_t removed, const char *piece, size_t added)
{
    memmove(s->bytes + at + added, s->bytes + at + removed, s->size - at - removed);
    memcpy(s->bytes + at, piece, added);
    s->size += added - removed;
}

static void mutate(sample *s, rng *r)
{
    static const char *const awkward[] = {"0",          "-1",     "1e308", "nan",
                                          "4294967296", "1e-320", "null",  "[",
                                          "{",          "\n",     "%n",    "\xff\xff\x7f"};
    size_t at = rng_below(r, (uint32_t)s->size + 1), left = s->size - at;
    const sample *other = &seeds[rng_below(r, seed_count)];
    size_t from = rng_below(r, (uint32_t)other->size);
    const char *word = awkward[rng_below(r, COUNT_OF(awkward))];

    uint32_t kind = rng_below(r, 16);
    if (kind == 0) {
        s->size = at;
    } else if (kind < 4) {
        size_t removed = piece_length(r, left);
        replace(s, at, removed, other->bytes + from, piece_length(r, other->size - from));
    } else if (kind < 8) {
        replace(s, at, left > 0, word, strlen(word));
    } else if (left) {
        s->bytes[at] = (char)(s->bytes[at] ^ 1 << rng_below(r, 8));
    }
}

static void try_mutations(const fuzz_target *target, uint32_t count)
{
    seed_count = 0;
    target->prepare(keep_seed);
    for (uint32_t i = 0; i < seed_count; i++)
        assert_true(fuzz_run(target, seeds[i].bytes, seeds[i].size));

    rng r = {1};
    uint32_t accepted = 0;
    for (uint32_t i = 0; seed_count && i < count; i++) {
        arena scratch = {0};
        const sample *seed = &seeds[rng_below(&r, seed_count)];
        sample s = copy_with_room(seed->bytes, seed->size, &scratch);
        for (uint32_t changes = 1 + rng_below(&r, MAX_CHANGES); changes > 0; changes--)
            mutate(&s, &r);
        accepted += fuzz_run(target, s.bytes, s.size);
        arena_free(&scratch);
    }
    arena_free(&memory);
    assert_in_range(accepted, count / 100, count - count / 100); // both outcomes were tried
}

TEST(obj_files)
{
    try_mutations(&fuzz_obj, 20000);
}

TEST(pc2_files)
{
    try_mutations(&fuzz_pc2, 1000);
}

TEST(sewing_patterns)
{
    try_mutations(&fuzz_pattern, 1000);
}

TEST(lists_of_numbers)
{
    try_mutations(&fuzz_numbers, 5000);
}

TEST(u3m_files)
{
    try_mutations(&fuzz_u3m, 1000);
}

TEST(characters)
{
#ifndef TELA_ASSIMP_LIBRARY
    skip();
#endif
    try_mutations(&fuzz_character, getenv("TELA_TEST_QUICK") ? 100 : 500); // each is a fork
}

TEST(scene_files)
{
    try_mutations(&fuzz_scene, 2000);
}

TEST(overrides)
{
    try_mutations(&fuzz_set, 1000);
}

TEST(checkpoint_files)
{
    try_mutations(&fuzz_checkpoint, 5000);
}

TEST(saved_simulations)
{
    try_mutations(&fuzz_restore, 300);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(obj_files),  SANDBOXED(pc2_files),        SANDBOXED(lists_of_numbers),
        SANDBOXED(u3m_files),  SANDBOXED(sewing_patterns),  SANDBOXED(scene_files),
        SANDBOXED(overrides),  SANDBOXED(checkpoint_files), SANDBOXED(saved_simulations),
        SANDBOXED(characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
