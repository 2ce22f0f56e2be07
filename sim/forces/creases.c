#include "sim/forces/creases.h"

#include "solver/pass.h"

static void list_terms(void *context, uint32_t chunk)
{
    const forces *f = context;
    crease_list *list = &f->crease_lists[chunk];
    const span hinges = span_of(chunk, CHUNK, f->hinges.count);
    list->terms.count = 0;
    for (uint32_t index = hinges.first; f->creased[chunk] && index < hinges.end; index++)
        if (hinge_is_crease(f, index))
            list->failed |= !LIST_PUSH(&list->terms, crease_at(f, index, 0));
}

bool creases_add_terms(forces *f, dynamic_blocks *blocks)
{
    const uint32_t chunks = groups_of(CHUNK, f->hinges.count);
    FETCH_NOW(f->system, f->creased, chunks);
    f->has_creases = false;
    for (uint32_t chunk = 0; chunk < chunks; chunk++)
        f->has_creases |= f->creased[chunk];
    if (f->system->mirror)
        return true;
    team_for(f->system->threads, chunks, list_terms, f);
    for (const crease_list *list = f->crease_lists; list < f->crease_lists + chunks; list++) {
        if (list->failed)
            return false;
        for (size_t k = 0; k < list->terms.count; k++)
            dynamic_blocks_add_crease(blocks, &list->terms.items[k]);
    }
    return true;
}
