// A fuzz target: a reader, what must hold of its result whatever the bytes, and bytes to start
// from. libfuzzer.c and test_mutations.c both run these, each in a working folder of its own.
#pragma once

#include "app/base/problem.h"
#include "tests/app/sandbox.h"

typedef void seed_taker(const void *bytes, size_t size);

typedef struct fuzz_target {
    const char *name;
    // Saves any files that inputs may name, and hands over the seeds, all of which are valid.
    void (*prepare)(seed_taker *take);
    // The input is followed by a NUL. Returns whether the reader accepted it.
    bool (*run)(const char *input, size_t size);
} fuzz_target;

extern const fuzz_target fuzz_obj, fuzz_pc2, fuzz_u3m, fuzz_pattern, fuzz_numbers, fuzz_scene,
    fuzz_set, fuzz_checkpoint, fuzz_restore, fuzz_character;

// NULL if there is none of that name.
const fuzz_target *fuzz_target_named(const char *name);

// Runs the target on a copy of the bytes, past whose NUL a sanitizer lets nothing be read.
bool fuzz_run(const fuzz_target *target, const void *bytes, size_t size);

// `texts` ends with NULL.
void take_texts(seed_taker *take, const char *const *texts);

// A refusal must say where and why, on one line. Always false.
bool check_refusal(const problem *p);
