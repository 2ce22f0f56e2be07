#include "tests/fuzz/target.h"

#include <stdlib.h>
#include <string.h>

const fuzz_target *fuzz_target_named(const char *name)
{
    static const fuzz_target *const targets[] = {
        &fuzz_obj, &fuzz_pc2,        &fuzz_u3m,     &fuzz_pattern,   &fuzz_numbers, &fuzz_scene,
        &fuzz_set, &fuzz_checkpoint, &fuzz_restore, &fuzz_character, NULL};
    for (size_t i = 0; targets[i]; i++)
        if (strcmp(targets[i]->name, name) == 0)
            return targets[i];
    return NULL;
}

bool fuzz_run(const fuzz_target *target, const void *bytes, size_t size)
{
    char *input = calloc(size + 1, 1);
    if (!input)
        abort();
    memcpy(input, bytes, size);
    bool accepted = target->run(input, size);
    free(input);
    return accepted;
}

void take_texts(seed_taker *take, const char *const *texts)
{
    for (; *texts; texts++)
        take(*texts, strlen(*texts));
}

bool check_refusal(const problem *p)
{
    assert_int_not_equal(p->kind, PROBLEM_NONE);
    assert_contains(p->text, ": ");
    if (strpbrk(p->text, "\r\n"))
        fail_msg("the message is not one line: %s", p->text);
    return false;
}
