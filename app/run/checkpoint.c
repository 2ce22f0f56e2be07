#include "app/run/checkpoint.h"

#include <string.h>

// Every version begins with these two, and ends with the checksum of all that is before it.
#define SIGNATURE "tela checkpoint"
enum { VERSION = 2, CHECKSUM_SIZE = 8 };

static void pack_tally(packer *out, const run_tally *t)
{
    pack_u32(out, t->frames);
    pack_u32(out, t->start_crossings);
    pack_u32(out, t->frames_with_crossings);
    pack_u64(out, t->steps);
    pack_u64(out, t->cg_iterations);
    pack_u64(out, t->solves_not_converged);
    pack_u64(out, t->transfer_bytes);
    pack_u64(out, t->transfers);
    pack_u64(out, t->transfers_overlapped);
    pack_u64(out, t->wall_ms);
    pack_u64(out, t->steps_not_converged);
    pack_u64(out, t->launches);
    pack_u64(out, t->host_waits);
}

static void unpack_tally(unpacker *in, uint32_t version, run_tally *t)
{
    t->frames = unpack_u32(in);
    t->start_crossings = unpack_u32(in);
    t->frames_with_crossings = unpack_u32(in);
    t->steps = unpack_u64(in);
    t->cg_iterations = unpack_u64(in);
    t->solves_not_converged = unpack_u64(in);
    t->transfer_bytes = unpack_u64(in);
    t->transfers = unpack_u64(in);
    t->transfers_overlapped = unpack_u64(in);
    t->wall_ms = unpack_u64(in);
    t->steps_not_converged = version >= 2 ? unpack_u64(in) : 0;
    t->launches = version >= 2 ? unpack_u64(in) : 0;
    t->host_waits = version >= 2 ? unpack_u64(in) : 0;
}

static void pack_marks(packer *out, const mark_list *marks)
{
    pack_u32(out, (uint32_t)marks->count);
    for (size_t i = 0; i < marks->count; i++) {
        pack_text(out, marks->items[i].name);
        pack_u64(out, marks->items[i].header);
        pack_u64(out, marks->items[i].size);
        pack_u64(out, marks->items[i].checksum);
    }
}

// False if there is no memory.
static bool unpack_marks(unpacker *in, mark_list *marks)
{
    for (uint32_t left = unpack_u32(in); left && !in->failed; left--) {
        file_mark mark = {.name = unpack_text(in)};
        mark.header = unpack_u64(in);
        mark.size = unpack_u64(in);
        mark.checksum = unpack_u64(in);
        in->failed |= folder_length(mark.name) > 0 || mark.header > mark.size;
        if (!ARRAY_PUSH(marks, mark))
            return false;
    }
    return true;
}

// The state is most of the file, so it is not copied.
bool checkpoint_write(FILE *file, const checkpoint *c)
{
    packer out = {0};
    pack_text(&out, SIGNATURE);
    pack_u32(&out, VERSION);
    pack_text(&out, c->maker);
    signature_pack(&out, &c->signature);
    pack_tally(&out, &c->tally);
    pack_text(&out, c->output.stats);
    pack_marks(&out, &c->output.marks);
    pack_u64(&out, c->state_size);
    const size_t head = out.bytes.count;
    pack_u64(&out, checksum_add(checksum_add(CHECKSUM_START, out.bytes.items, head), c->state,
                                c->state_size));
    if (!out.failed) {
        fwrite(out.bytes.items, 1, head, file);
        if (c->state_size)
            fwrite(c->state, 1, c->state_size, file);
        fwrite(out.bytes.items + head, 1, CHECKSUM_SIZE, file);
    }
    free(out.bytes.items);
    return !out.failed;
}

checkpoint_status checkpoint_unpack(checkpoint *c, const void *bytes, size_t size)
{
    *c = (checkpoint){0};
    if (size < CHECKSUM_SIZE)
        return CHECKPOINT_DAMAGED;
    unpacker in = {.next = bytes, .left = size - CHECKSUM_SIZE};
    unpacker end = {.next = in.next + in.left, .left = CHECKSUM_SIZE};
    if (unpack_u64(&end) != checksum_add(CHECKSUM_START, in.next, in.left) ||
        strcmp(unpack_text(&in), SIGNATURE) != 0)
        return CHECKPOINT_DAMAGED;
    const uint32_t version = unpack_u32(&in);
    if (version < 1 || version > VERSION)
        return version > VERSION ? CHECKPOINT_TOO_NEW : CHECKPOINT_DAMAGED;

    c->maker = unpack_text(&in);
    if (!signature_unpack(&in, &c->signature))
        return CHECKPOINT_NO_MEMORY;
    unpack_tally(&in, version, &c->tally);
    c->output.stats = unpack_text(&in);
    if (!unpack_marks(&in, &c->output.marks))
        return CHECKPOINT_NO_MEMORY;
    const uint64_t state_size = unpack_u64(&in);
    c->state = unpack_bytes(&in, state_size);
    c->state_size = (size_t)state_size;
    return in.failed || in.left ? CHECKPOINT_DAMAGED : CHECKPOINT_OK;
}

void checkpoint_free(checkpoint *c)
{
    free(c->signature.items);
    free(c->output.marks.items);
    *c = (checkpoint){0};
}
