#include "app/scene/yaml/keys.h"

#include "app/scene/yaml/values.h"

#include <string.h>

bool check_key(const entry *key, double time, const double *before, bool *is_eased)
{
    static const char *const eases[] = {"linear", "smooth", NULL};
    entry ease = entry_child(key, "ease");
    ease.field = &(field){.choices = eases};
    int choice = 0;
    if (ease.node && !read_choice(&ease, &choice))
        return false;
    *is_eased = choice;
    return !before || time > *before ||
           REJECT(key, "a key at time %g follows one at %g; give keys increasing times", time,
                  *before);
}

bool read_value_keys(const entry *e, void *plain, value_keys *keys)
{
    *keys = (value_keys){0};
    if (e->node->kind != NODE_MAP || !node_find(e->node, "keys"))
        return e->field->read(e, plain);
    const field fields[] = {
        {"time", read_number, offsetof(tela_value_key, time),
         .if_infinite = "remove this key, as the first and the last hold for ever"},
        {"value", e->field->read, offsetof(tela_value_key, value), .required = true,
         .range = e->field->range},
        {.key = "ease"},
        {0},
    };
    const entry list = entry_child(e, "keys");
    tela_value_key *all = read_fields(e, (const field[]){{.key = "keys"}, {0}}, NULL)
                              ? allocate_items(&list, sizeof *all, &keys->count)
                              : NULL;
    for (uint32_t k = 0; all && k < keys->count; k++) {
        const entry key = entry_item(&list, k);
        if (!read_fields(&key, fields, &all[k]) ||
            !check_key(&key, all[k].time, k ? &all[k - 1].time : NULL, &all[k].is_eased))
            return false;
    }
    keys->keys = all;
    memset(plain, 0, (e->field->read == read_vector ? 3 : 1) * sizeof(double));
    return all &&
           (keys->count > 0 || REJECT(&list, "'keys' is empty; give '%s' a plain value", e->key));
}
