// A device's copy of the host's structs and arrays, so that passes (accel/portable.h) can run on
// it.
//
// Everything is named by its address on the host, and the pointers within structs are translated as
// they are sent. Between mirror_clear and mirror_commit the owner says what there is to copy. From
// then on an array moves only when it is asked for.
//
// A NULL mirror stands for the host itself, where there is nothing to move and no waiting. Work is
// queued in order. A failure lasts, makes all else do nothing, and shows in mirror_wait.
#pragma once

#include "accel/portable.h"

typedef struct mirror mirror;

// ---- What there is -----------------------------------------------------------------------------

typedef enum mirror_kind {
    MIRROR_BLANK,   // it starts as zeros
    MIRROR_SENT,    // it starts as the host has it
    MIRROR_TRACKED, // so does this, which only the host writes; see mirror_update
    MIRROR_WATCHED, // a struct that only the host writes, whose changes go before the next pass
} mirror_kind;

void mirror_clear(mirror *m);

// Holds the device's memory for a commit of about this size.
void mirror_set_aside(mirror *m, size_t bytes);

// Ranges may overlap or repeat. The solver's buffers are there already.
void mirror_add(mirror *m, const void *host, size_t bytes, mirror_kind kind);
// Marks a pointer within a struct. It may be NULL.
void mirror_link(mirror *m, const void *pointer);
void mirror_commit(mirror *m);

void mirror_links(mirror *m, const void *const *pointers);
#define MIRROR_LINKS(m, ...) mirror_links(m, (const void *const[]){__VA_ARGS__, NULL})

// A pointer, and the array that it leads to.
#define MIRROR(m, pointer, count, kind)                                                            \
    (mirror_link(m, &(pointer)), mirror_add(m, pointer, (count) * sizeof *(pointer), kind))

// After the commit: more memory, zero on both sides, that lasts until mirror_clear. NULL on
// failure.
void *mirror_allocate(mirror *m, size_t bytes, mirror_kind kind);

// A list in such memory.
#define MIRROR_LIST(type)                                                                          \
    struct {                                                                                       \
        GLOBAL type *items;                                                                        \
        uint32_t capacity;                                                                         \
    }

// True if it had to grow, and so has lost its items.
#define MIRROR_RESERVE(m, list, count, kind)                                                       \
    mirror_reserve(m, &(list)->items, &(list)->capacity, count, sizeof *(list)->items, kind)
bool mirror_reserve(mirror *m, void *items_pointer, uint32_t *capacity, size_t count, size_t size,
                    mirror_kind kind);

// ---- Moving it ---------------------------------------------------------------------------------

// What is sent has been read when the call returns, and what is fetched is there after mirror_wait.
// The sizes are of one item.
void mirror_send(mirror *m, const void *items, size_t count, size_t size);
void mirror_fetch(mirror *m, const void *items, size_t count, size_t size);
void mirror_send_some(mirror *m, const void *items, size_t size, const uint32_t *which,
                      size_t count);
void mirror_fetch_some(mirror *m, const void *items, size_t size, const uint32_t *which,
                       size_t count);
// Sends those items of a tracked array that have changed. The second looks only at some.
void mirror_update(mirror *m, const void *items, size_t count, size_t size);
void mirror_update_some(mirror *m, const void *items, size_t size, const uint32_t *which,
                        size_t count);

// A list of the host's that passes read: where they find it. `copy` is zeroed after mirror_clear.
typedef MIRROR_LIST(char) mirror_copy;
const void *mirror_share(mirror *m, mirror_copy *copy, const void *items, size_t count,
                         size_t size);

#define MIRROR_SHARE(m, copy, list)                                                                \
    mirror_share(m, copy, (list)->items, (list)->count, sizeof *(list)->items)
#define MIRROR_SEND(m, items, count) mirror_send(m, items, count, sizeof *(items))
#define MIRROR_FETCH(m, items, count) mirror_fetch(m, items, count, sizeof *(items))
#define MIRROR_UPDATE(m, items, count) mirror_update(m, items, count, sizeof *(items))
#define MIRROR_UPDATE_SOME(m, array, list)                                                         \
    mirror_update_some(m, array, sizeof *(array), (list)->items, (list)->count)

// ---- Passes ------------------------------------------------------------------------------------

// The name must last. A group has up to `threads`, which is the same whenever that pass is run.
void mirror_run(mirror *m, const char *pass, uint32_t groups, uint32_t threads,
                const void *context);

// For a pass that only devices have, on `count` items with a thread for each.
#define MIRROR_RUN(m, pass, count, context)                                                        \
    mirror_run(m, #pass, groups_of(CHUNK, count), CHUNK, context)

// As far as the host knows.
bool mirror_works(const mirror *m);

// False once anything has failed; master_wait says why.
bool mirror_wait(mirror *m);

// The same, and makes sure that the device's memory has stayed in its place. OpenCL does not
// promise that, though no driver is known to move it.
bool mirror_wait_and_check(mirror *m);
