#include "solver/system.h"

#include "accel/offload/mirror.h"
#include "solver/precond/multilevel.h"

#include <string.h>

static const buffer_id starts[PART_COUNT] = {BUFFER_EDGE_START, BUFFER_BEND_START,
                                             BUFFER_DYNAMIC_START};

bool system_open(linear_system *s, const worker_config *config)
{
    *s = (linear_system){
        .threads = config->threads, .simd = config->simd, .is_double = config->is_double};
    s->workers = master_open(config, &s->unusable);
    return s->workers != NULL;
}

void system_close(linear_system *s)
{
    master_close(s->workers);
    multilevel_free(s->multilevel);
    pool_free(&s->memory);
    s->workers = NULL;
    s->multilevel = NULL;
}

static void *zeroed(linear_system *s, buffer_id id, size_t bytes, bool *ok)
{
    void *data = master_size(s->workers, id, bytes);
    *ok = *ok && data;
    return data ? memset(data, 0, bytes) : NULL;
}

static reals zeroed_reals(linear_system *s, buffer_id id, size_t count, bool *ok)
{
    return (reals){zeroed(s, id, count * real_size(s->is_double), ok), s->is_double};
}

static reals zeroed_rows(linear_system *s, buffer_id id, size_t fields, bool *ok)
{
    return zeroed_reals(s, id, s->rows * fields, ok);
}

static bool place_pieces(linear_system *s, const uint32_t *piece_rows, uint32_t count)
{
    pool_free(&s->memory);
    s->pieces = POOL_NEW(&s->memory, system_piece, count);
    s->islands = POOL_NEW(&s->memory, island, count);
    s->piece_count = s->pieces ? count : 0;
    s->segment_count = s->parent_count = s->tree_height = 0;
    uint32_t used = 0;
    for (uint32_t k = 0; k < s->piece_count; k++) {
        const uint32_t slices = groups_of(SLICE, piece_rows[k]);
        s->pieces[k].slices = (span){used, used + slices};
        s->segment_count += groups_of(SEGMENT_SLICES, slices);
        s->pieces[k].first_parent = s->parent_count;
        for (uint32_t level = 1; level <= tree_height(slices); level++) {
            s->parent_count += nodes_over(slices, level);
            s->tree_height = level > s->tree_height ? level : s->tree_height;
        }
        used += slices;
    }
    s->chunks = groups_of(CHUNK_SLICES, used);
    s->slices = s->chunks * CHUNK_SLICES;
    s->rows = s->chunks * CHUNK;
    s->centres = pool_alloc(&s->memory, s->slices, sizeof *s->centres);
    s->slice_piece = POOL_NEW(&s->memory, uint32_t, s->slices);
    s->joined = POOL_NEW(&s->memory, uint32_t, count);
    for (uint32_t k = 0; !s->memory.failed && k < count; k++)
        for (uint32_t slice = s->pieces[k].slices.first; slice < s->pieces[k].slices.end; slice++)
            s->slice_piece[slice] = k;
    return !s->memory.failed;
}

// One device never touches the host's copies of the last two, so those take no memory.
static bool size_trees(linear_system *s)
{
    const size_t real = real_size(s->is_double), blocks = node_block_fields(s->tree_height);
    bool ok = true;
    s->tree_centres = zeroed_reals(s, BUFFER_CENTRES, (size_t)4 * s->slices, &ok);
    return ok && master_size(s->workers, BUFFER_SLICE_BLOCKS, s->slices * blocks * real) &&
           master_size(s->workers, BUFFER_PARENTS,
                       s->parent_count * (PARENT_BLOCKS + blocks) * real);
}

bool system_resize(linear_system *s, const uint32_t *piece_rows, uint32_t piece_count)
{
    bool ok = place_pieces(s, piece_rows, piece_count);
    if (!ok)
        return false;
    master_partition(s->workers, s->chunks);
    s->mass = zeroed_rows(s, BUFFER_MASS, SYMMETRIC_FIELDS, &ok);
    s->filter = zeroed_rows(s, BUFFER_FILTER, FILTER_FIELDS, &ok);
    s->prescribed = zeroed_rows(s, BUFFER_PRESCRIBED, VECTOR_FIELDS, &ok);
    s->rhs = zeroed_rows(s, BUFFER_RHS, VECTOR_FIELDS, &ok);
    s->arms = zeroed_rows(s, BUFFER_ARM, VECTOR_FIELDS, &ok);
    s->solution = zeroed_rows(s, BUFFER_SOLUTION, VECTOR_FIELDS, &ok);
    s->residual = zeroed_rows(s, BUFFER_RESIDUAL, VECTOR_FIELDS, &ok);
    zeroed_rows(s, BUFFER_INVERSE, SYMMETRIC_FIELDS, &ok);
    zeroed_rows(s, BUFFER_DIRECTION, 4, &ok);
    zeroed_rows(s, BUFFER_WORK, VECTOR_FIELDS, &ok);
    const size_t slices = s->slices, segments = s->segment_count;
    s->slice_scalars = zeroed_reals(s, BUFFER_SLICE_SCALARS, slices * SLICE_FIELDS, &ok);
    s->sums = zeroed_reals(s, BUFFER_SUMS, slices, &ok);
    s->coarse = zeroed_reals(s, BUFFER_COARSE, slices * COARSE_FIELDS, &ok);
    s->segments = zeroed(s, BUFFER_SEGMENTS, segments * sizeof(segment), &ok);
    s->segment_scalars = zeroed_reals(s, BUFFER_SEGMENT_SCALARS, segments * SEGMENT_FIELDS, &ok);
    s->slots = zeroed(s, BUFFER_SLOTS, SLOT_COUNT * sizeof(double), &ok);
    for (part_id id = 0; id < PART_COUNT; id++) {
        s->parts[id].start = zeroed(s, starts[id], (s->slices + 1) * sizeof(uint32_t), &ok);
        ok = ok && system_size_part(s, id);
    }
    for (size_t row = 0; ok && row < s->rows; row++)
        for (size_t axis = 0; axis < 3; axis++)
            real_set(s->mass, sliced(row, SYMMETRIC_FIELDS) + axis * SLICE, 1);
    return ok && (!master_has_trees(s->workers) || size_trees(s));
}

bool system_size_part(linear_system *s, part_id id)
{
    sparse_part *part = &s->parts[id];
    for (uint32_t slice = 0; slice < s->slices; slice++)
        part->start[slice + 1] += part->start[slice];
    return system_size_slots(s, id, part->start[s->slices]);
}

bool system_size_slots(linear_system *s, part_id id, uint32_t slots)
{
    sparse_part *part = &s->parts[id];
    const size_t entries = (size_t)slots * SLICE;
    const size_t value_bytes = entries * part_fields(id) * real_size(s->is_double);
    part->column = master_size(s->workers, starts[id] + ELL_COLUMN, entries * sizeof(uint32_t));
    part->value =
        (reals){master_size(s->workers, starts[id] + ELL_VALUE, value_bytes), s->is_double};
    s->pattern_changed |= id != PART_DYNAMIC;
    return part->column && part->value.data;
}

void system_mirror(linear_system *s, mirror *m)
{
    mirror_add(m, s, sizeof *s, MIRROR_WATCHED);
    for (const sparse_part *part = s->parts; part < s->parts + PART_COUNT; part++)
        MIRROR_LINKS(m, &part->start, &part->column, &part->value.data);
    MIRROR_LINKS(m, &s->mass.data, &s->filter.data, &s->prescribed.data, &s->rhs.data,
                 &s->arms.data, &s->solution.data, &s->residual.data, &s->tree_centres.data,
                 &s->slice_scalars.data);
    MIRROR(m, s->centres, s->slices, MIRROR_BLANK);
    MIRROR(m, s->pieces, s->piece_count, MIRROR_TRACKED);
    MIRROR(m, s->islands, s->piece_count, MIRROR_TRACKED);
    MIRROR(m, s->slice_piece, s->slices, MIRROR_SENT);
    MIRROR(m, s->joined, s->piece_count, MIRROR_BLANK);
    for (uint32_t k = 0; k < s->piece_count; k++)
        s->joined[k] = k;
}

// Passes write the rest before it is read, and these but for their padding.
void system_enter_mirror(linear_system *s, mirror *m)
{
    memset(s->parts[PART_DYNAMIC].start, 0, (s->slices + 1) * sizeof(uint32_t));
    static const buffer_id sent[] = {BUFFER_BEND_START,   BUFFER_BEND_COLUMN, BUFFER_BEND_VALUE,
                                     BUFFER_EDGE_START,   BUFFER_EDGE_COLUMN, BUFFER_DYNAMIC_START,
                                     BUFFER_FILTER,       BUFFER_PRESCRIBED,  BUFFER_RHS,
                                     BUFFER_SLICE_SCALARS};
    for (size_t k = 0; k < sizeof sent / sizeof *sent; k++)
        master_send(s->workers, sent[k]);
    s->mirror = m;
}

void system_fetch(linear_system *s)
{
    for (buffer_id id = BUFFER_EDGE_VALUE; s->mirror && id <= BUFFER_SLICE_SCALARS; id++)
        master_fetch(s->workers, id);
    MIRROR_FETCH(s->mirror, s->centres, s->slices);
    mirror_wait(s->mirror);
}

void system_set_bend_scale(linear_system *s, uint32_t piece, double scale)
{
    for (size_t slice = s->pieces[piece].slices.first; slice < s->pieces[piece].slices.end; slice++)
        real_set(s->slice_scalars, slice * SLICE_FIELDS + SLICE_BEND_SCALE, scale);
}
