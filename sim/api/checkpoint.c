// The public functions that save and restore. The bytes are the signature, the version in four
// bytes, the scene's sizes, a snapshot, and in the last eight the checksum of all before them.
#include "sim/api/sim.h"
#include "sim/checkpoint/snapshot.h"
#include "sim/step/frame.h"
#include "sim/step/integrator.h"

#define SIGNATURE 0x65766173616c6574U // "telasave"

enum { HEADER_BYTES = 12, CHECKSUM_BYTES = 8 };

// ---- Saving ------------------------------------------------------------------------------------

tela_status tela_save(tela_sim *sim, tela_checkpoint *checkpoint)
{
    REQUIRE_STARTED(sim);
    REQUIRE_RUNNING(sim);
    TRY(residence_fetch(&sim->world));
    codec c = {.written = &sim->saved, .version = SNAPSHOT_VERSION};
    sim->saved.count = 0;
    code_unsigned(&c, SIGNATURE, 8);
    code_u32(&c, &c.version);
    code_sizes(&c, &sim->scene);
    snapshot_write(&c, &sim->world);
    code_unsigned(&c, checksum_of(sim->saved.items, sim->saved.count), CHECKSUM_BYTES);
    const tela_checkpoint ours = {sizeof ours, sim->saved.items, sim->saved.count};
    return codec_ok(&c) ? sim_copy_sized(sim, checkpoint, &ours) : sim_out_of_memory(sim);
}

// ---- Restoring ---------------------------------------------------------------------------------

// Leaves `c` at the snapshot.
static tela_status open_bytes(tela_sim *sim, codec *c)
{
    const uint8_t *bytes = c->unread;
    const size_t count = c->left;
    REQUIRE(sim, count >= HEADER_BYTES + CHECKSUM_BYTES && code_unsigned(c, 0, 8) == SIGNATURE,
            "the bytes are not a checkpoint");
    code_u32(c, &c->version);
    codec tail = {.unread = bytes + count - CHECKSUM_BYTES, .left = CHECKSUM_BYTES};
    REQUIRE(sim,
            code_unsigned(&tail, 0, CHECKSUM_BYTES) == checksum_of(bytes, count - CHECKSUM_BYTES),
            "the checkpoint is damaged: its checksum is wrong");
    REQUIRE(sim, c->version >= 1 && c->version <= SNAPSHOT_VERSION,
            "the checkpoint has version %u, and this tela reads up to %d; use a later tela",
            c->version, SNAPSHOT_VERSION);
    c->left -= CHECKSUM_BYTES;
    REQUIRE(sim, code_sizes(c, &sim->scene),
            "the checkpoint is of a scene with other cloths or colliders");
    return TELA_OK;
}

// The new state's counters go on from the old one's, so that whatever was made from that is
// renewed.
static void renew_versions(tela_sim *sim, state *next)
{
    const state *last = &sim->world.state;
    for (size_t k = 0; k < next->topologies.count; k++) {
        const uint32_t was = last->topologies.items[k].version,
                       is = next->topologies.items[k].version;
        sim->cloth_views.items[k].rewound += was > 0 && is <= was ? was - is + 1 : 0;
        sim->cloth_views.items[k].current.version = 0;
    }
    for (size_t k = 0; k < next->colliders.count; k++)
        for (uint32_t end = 0; end < 2; end++)
            next->colliders.items[k].mesh.revisions[end] =
                last->colliders.items[k].mesh.revisions[AT_END] + 1 + end;
}

tela_status tela_restore(tela_sim *sim, const void *bytes, size_t byte_count)
{
    REQUIRE_STARTED(sim);
    REQUIRE(sim, sim->failure == TELA_OK || sim->failure == TELA_DIVERGED,
            "the simulation has failed, and cannot go on");
    REQUIRE(sim, bytes, "the checkpoint's bytes are missing");
    codec c = {.unread = bytes, .left = byte_count};
    TRY(open_bytes(sim, &c));

    world *w = &sim->world;
    state s = {0};
    model m = {0};
    contact_cache cache = {0};
    tela_status status;
    snapshot_read(&c, &sim->scene, &s, &m, &cache);
    if (c.out_of_memory) {
        status = sim_out_of_memory(sim);
    } else if (c.malformed || c.left > 0) {
        status = sim_fail(sim, TELA_INVALID, "the checkpoint is damaged: it makes no sense");
    } else {
        renew_versions(sim, &s);
        state_free(&w->state);
        w->state = s;
        s = (state){0};
        status = sim->failure = world_install(w, &m, &cache);
    }
    state_free(&s);
    model_free(&m);
    cache_free(&cache);
    if (status == TELA_OK) {
        if (c.version < 2)
            integrator_adopt_euler_state(w);
        w->stats = (tela_frame_stats){0};
        w->loads.frame.count = 0;
        status = sim->failure = frame_describe(w);
    }
    return status;
}
