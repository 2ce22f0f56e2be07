// The items of `tacks`.
#include "app/base/names.h"
#include "app/scene/parts.h"

#include <string.h>

static const field tack_fields[] = {
    {"a", .required = true},
    {"b", .required = true},
    {"length", read_number, offsetof(tela_tack_def, length), .range = &not_negative},
    {0},
};

// By its name, or else by its number.
static bool find_cloth(const entry *e, const scene_desc *s, tela_id *id)
{
    suggestion names = {.word = e->node->text};
    for (*id = 0; *id < s->cloth_count; ++*id) {
        if (strcmp(s->cloths[*id].name, names.word) == 0)
            return true;
        suggestion_offer(&names, s->cloths[*id].name);
    }
    char *end;
    const unsigned long number = strtoul(names.word, &end, 10);
    *id = (tela_id)number;
    return (end > names.word && !*end && number < s->cloth_count) ||
           REJECT(e, "no cloth has the name '%.60s'; %s", names.word, suggestion_text(&names));
}

static bool read_end(const entry *e, const scene_desc *s, tela_id *cloth, uint32_t *vertex)
{
    if (e->node->kind != NODE_LIST || e->node->count != 2)
        return REJECT(e, "'%s' must be a cloth and one of its vertices; write [shirt, 12]", e->key);
    const entry name = entry_item(e, 0), number = entry_item(e, 1);
    return find_cloth(&name, s, cloth) &&
           scene_mesh_read_vertex(&(scene_mesh){.mesh = s->cloths[*cloth].def.mesh}, &number,
                                  vertex);
}

bool read_tacks(const entry *e, void *target)
{
    scene_desc *s = target;
    s->tacks = allocate_items(e, sizeof *s->tacks, &s->tack_count);
    for (uint32_t i = 0; s->tacks && i < s->tack_count; i++) {
        const entry item = entry_item(e, i);
        tela_tack_def *def = &s->tacks[i].def;
        def->size = sizeof *def;
        if (!read_fields(&item, tack_fields, def) || !keep_source(&item, &s->tacks[i].source))
            return false;
        for (int k = 0; k < 2; k++) {
            const entry end = entry_child(&item, tack_fields[k].key);
            if (!read_end(&end, s, &def->cloths[k], &def->vertices[k]))
                return false;
        }
    }
    return s->tacks;
}
