#include "sim/contact/contact.h"

// The limit on the failsafe's work in one step.
enum { PUSH_ROUNDS = 12, FREEZE_ROUNDS = 32 };

static void find_tangles(contact *c, const trial *t)
{
    scenery_place(&c->scenery, t->to, t->to, t->threads);
    c->out_of_memory |= !tangles_find(&c->tangles, &c->pairs.search, t, c->scenery.obstacles);
}

static misfit find_pairs(contact *c, const trial *t, pair_pass pass)
{
    const bool *moved = pass == PASS_VERIFY ? c->failsafe.moved : NULL;
    const misfit m =
        pairs_find(&c->pairs, t, (pair_query){pass, c->scenery.obstacles, &c->tangles, moved});
    c->out_of_memory |= c->pairs.out_of_memory;
    return m;
}

void contact_build(contact *c, const trial *t)
{
    *c = (contact){.possible = t->scene->colliders.count > 0 || t->scene->settings.self_contact};
    if (!c->possible) {
        return;
    }
    c->out_of_memory = !scenery_build(&c->scenery, t->scene) || !supports_build(&c->supports, t) ||
                       !pairs_build(&c->pairs, t) || !links_build(&c->links, t) ||
                       !failsafe_build(&c->failsafe, t->model) ||
                       !tangles_build(&c->tangles, t, &c->pairs.search);
    if (!c->out_of_memory) {
        find_tangles(c, t);
    }
}

void contact_free(contact *c)
{
    LIST_FREE(&c->pulls);
    tangles_free(&c->tangles);
    failsafe_free(&c->failsafe);
    links_free(&c->links);
    pairs_free(&c->pairs);
    supports_free(&c->supports);
    scenery_free(&c->scenery);
}

void contact_predict(contact *c, const trial *t)
{
    if (c->possible) {
        scenery_place(&c->scenery, t->from, t->to, t->threads);
        supports_predict(&c->supports, t, c->scenery.obstacles);
        find_pairs(c, t, PASS_PREDICT);
    }
}

void contact_constrain(contact *c, const trial *t)
{
    if (c->possible) {
        supports_constrain(&c->supports, t);
        links_begin(&c->links);
        c->out_of_memory |= !tangles_pull(&c->tangles, t, c->scenery.obstacles, &c->pulls) ||
                            !links_add(&c->links, &c->pulls) ||
                            !pairs_add_links(&c->pairs, &c->links) || !links_assemble(&c->links, t);
    }
}

misfit contact_review(contact *c, const trial *t)
{
    if (!c->possible) {
        return (misfit){0};
    }
    const misfit held = supports_review(&c->supports, t, c->scenery.obstacles);
    return misfit_sum(held, find_pairs(c, t, PASS_REVIEW));
}

static void push_apart(contact *c, const trial *t)
{
    failsafe_reset(&c->failsafe);
    for (int round = 0; c->pairs.crossing.count > 0 && round < PUSH_ROUNDS; round++) {
        c->out_of_memory |= !failsafe_push(&c->failsafe, t, &c->pairs.crossing);
        find_pairs(c, t, PASS_VERIFY);
    }
}

static bool any_deforms(const scene *s)
{
    bool found = false;
    for (size_t k = 0; k < s->colliders.count; k++) {
        found |= s->colliders.items[k].deforms;
    }
    return found;
}

bool contact_enforce(contact *c, const trial *t, bool last_resort)
{
    const touch_list *crossing = &c->pairs.crossing;
    push_apart(c, t);
    for (int round = 0; last_resort && crossing->count > 0 && round < FREEZE_ROUNDS; round++) {
        c->out_of_memory |= !failsafe_freeze(&c->failsafe, t, c->scenery.obstacles, crossing);
        find_pairs(c, t, PASS_VERIFY);
    }
    // A zone follows one spot of a surface that deforms, and the rest may bulge into it a little.
    if (last_resort && any_deforms(t->scene)) {
        push_apart(c, t);
    }
    return last_resort || crossing->count == 0;
}

// A step that began clear and in which every pair was proved clear has no crossings to look for.
void contact_accept(contact *c, const trial *t)
{
    if (c->possible) {
        supports_accept(&c->supports);
        pairs_accept(&c->pairs, t, c->scenery.obstacles, c->supports.accepted);
        if (c->tangles.count > 0 || c->pairs.in_doubt || c->pairs.crossing.count > 0) {
            find_tangles(c, t);
        }
    }
}

uint32_t contact_count(const contact *c, const model *m)
{
    uint32_t count = pairs_count(&c->pairs);
    for (uint32_t i = 0; c->possible && i < m->particle_count; i++) {
        count += c->supports.accepted[i].mode != SUPPORT_NONE;
    }
    return count;
}

void contact_flag(const contact *c, const model *m, uint8_t *flags)
{
    for (uint32_t i = 0; c->possible && i < m->particle_count; i++) {
        flags[i] |= c->supports.accepted[i].mode != SUPPORT_NONE ? TELA_TOUCHES_COLLIDER : 0;
    }
    pairs_flag(&c->pairs, flags);
}
