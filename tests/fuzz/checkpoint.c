// A fuzz target for the reader of a run's checkpoint.
#include "app/run/checkpoint.h"
#include "tests/fuzz/target.h"

#include <stdlib.h>

enum { VERSION_AT = 16, CHECKSUM_SIZE = 8 };

static byte_array bytes_of(const checkpoint *c)
{
    byte_array bytes = {0};
    FILE *out = open_memstream(&bytes.items, &bytes.count);
    assert_true(checkpoint_write(out, c));
    fclose(out);
    return bytes;
}

static void take_checkpoint(seed_taker *take, const checkpoint *c)
{
    const byte_array bytes = bytes_of(c);
    take(bytes.items, bytes.count - CHECKSUM_SIZE);
    free(bytes.items);
}

static void prepare(seed_taker *take)
{
    scene_setting items[] = {{"air.drag", "1"}, {"--format", "obj,pc2"}, {"cloths.0.name", "a"}};
    file_mark marks[] = {{"a.pc2", 32, 80, 7}, {"usd_samples.bin", 0, 200, 9}};
    take_checkpoint(take, &(checkpoint){.maker = "", .output.stats = ""});
    take_checkpoint(take, &(checkpoint){"tela 0.1.0 on CPU",
                                        {items, .count = COUNT_OF(items)},
                                        {.frames = 3, .steps = 12},
                                        {"frame,time\n1,0.1\n", {marks, .count = COUNT_OF(marks)}},
                                        "the state",
                                        9});
}

// What is accepted gives the same bytes again, unless it is of an older version, and can be
// compared with another signature.
static void check(const checkpoint *c, const byte_array *bytes)
{
    const byte_array again = bytes_of(c);
    if (again.items[VERSION_AT] == bytes->items[VERSION_AT]) {
        assert_int_equal(again.count, bytes->count);
        assert_memory_equal(again.items, bytes->items, bytes->count);
    }
    free(again.items);
    assert_int_equal(*signature_compare(&c->signature, &(run_signature){0}, INFINITY).text != '\0',
                     c->signature.count > 0);
}

// The input is given its checksum, or next to nothing would get past that.
static bool run(const char *input, size_t size)
{
    packer file = {0};
    pack_bytes(&file, input, size);
    pack_u64(&file, checksum_add(CHECKSUM_START, input, size));
    checkpoint c;
    const bool accepted =
        checkpoint_unpack(&c, file.bytes.items, file.bytes.count) == CHECKPOINT_OK;
    if (accepted)
        check(&c, &file.bytes);
    checkpoint_free(&c);
    free(file.bytes.items);
    return accepted;
}

const fuzz_target fuzz_checkpoint = {"checkpoint", prepare, run};
