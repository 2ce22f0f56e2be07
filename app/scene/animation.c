// The `keys` and `pivot` of a pin or a collider.
#include "app/scene/parts.h"
#include "app/scene/yaml/keys.h"

#define IN_KEY(member) .offset = offsetof(tela_key, member)

const field key_fields[] = {
    {"time", read_number, IN_KEY(time),
     .if_infinite = "remove this key, as the first and the last hold for ever"},
    {"translate", read_vector, IN_KEY(translate)},
    {"rotate", read_vector, IN_KEY(rotate)},
    {.key = "ease"},
    {0},
};

bool read_keys(const entry *owner, tela_animation *animation, const bool **eased)
{
    const entry e = entry_child(owner, "keys");
    if (!e.node)
        return true;
    tela_key *keys = allocate_items(&e, sizeof *keys, &animation->key_count);
    bool *flags = keys ? allocate_items(&e, sizeof *flags, &animation->key_count) : NULL;
    animation->keys = keys;
    *eased = flags;
    for (uint32_t i = 0; flags && i < animation->key_count; i++) {
        entry item = entry_item(&e, i);
        if (!read_fields(&item, key_fields, &keys[i]) ||
            !check_key(&item, keys[i].time, i ? &keys[i - 1].time : NULL, &flags[i]))
            return false;
    }
    return flags;
}

bool read_pivot(const entry *e, void *target)
{
    tela_animation *animation = target;
    animation->has_pivot = true;
    return read_vector(e, animation->pivot);
}
