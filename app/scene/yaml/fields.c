#include "app/scene/yaml/fields.h"

#include "app/base/names.h"
#include "app/scene/yaml/keys.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

bool reject_kind(const entry *e, const char *wanted)
{
    static const char *const found[] = {
        [NODE_NULL] = "empty", [NODE_LIST] = "a list", [NODE_MAP] = "a map"};
    if (e->node->kind == NODE_SCALAR)
        return REJECT(e, "'%s' must be %s, not '%.60s'%s", e->key, wanted, e->node->text,
                      is_ascii(e->node->text) ? "" : "; " RETYPE);
    return REJECT(e, "'%s' must be %s, but it is %s", e->key, wanted, found[e->node->kind]);
}

bool is_ascii(const char *text)
{
    while (*text && (unsigned char)*text < 0x80)
        text++;
    return !*text;
}

entry entry_child(const entry *map, const char *key)
{
    return (entry){.loader = map->loader, .key = key, .node = node_find(map->node, key)};
}

entry entry_item(const entry *list, size_t index)
{
    entry item = *list;
    item.node = list->node->members[index].value;
    return item;
}

static bool reject_unknown_key(const entry *key, const field *fields)
{
    const char *text = key->node->text;
    if (isdigit((unsigned char)*text))
        return REJECT(key,
                      "unknown key '%.60s' in '%s'; if a number has a decimal comma, write a "
                      "point, and put a list in [brackets]",
                      text, key->key);
    if (strchr(text, ':'))
        return REJECT(key, "unknown key '%.60s' in '%s'; put a space after the colon", text,
                      key->key);
    if (!is_ascii(text))
        return REJECT(key, "unknown key '%.60s' in '%s'; " RETYPE, text, key->key);
    suggestion s = {.word = text};
    for (const field *f = fields; f->key; f++)
        suggestion_offer(&s, f->key);
    return REJECT(key, "unknown key '%.60s' in '%s'; %s", text, key->key, suggestion_text(&s));
}

static bool check_keys(const entry *map, const field *fields)
{
    uint64_t seen = 0; // a bit a field
    for (size_t i = 0; i < map->node->count; i++) {
        const member *m = &map->node->members[i];
        entry key = {.loader = map->loader, .key = map->key, .node = m->key};
        const field *f = fields;
        while (f->key && strcasecmp(f->key, m->key->text) != 0)
            f++;
        if (!f->key)
            return reject_unknown_key(&key, fields);
        if (m->merged)
            continue;
        uint64_t bit = UINT64_C(1) << (f - fields);
        if (seen & bit)
            return REJECT(&key, "the key '%s' is repeated in '%s'; keep only one", f->key,
                          map->key);
        seen |= bit;
    }
    return true;
}

bool read_fields(const entry *map, const field *fields, void *target)
{
    if (map->node->kind != NODE_MAP && map->node->kind != NODE_NULL)
        return reject_kind(map, "written as KEY: VALUE pairs");
    if (!check_keys(map, fields))
        return false;
    for (const field *f = fields; f->key; f++) {
        entry e = entry_child(map, f->key);
        e.field = f;
        if (!e.node && f->required)
            return REJECT(map, "'%s' has no '%s'; add it", map->key, f->key);
        if (e.node && f->keys_offset &&
            !read_value_keys(&e, (char *)target + f->offset,
                             (value_keys *)((char *)target + f->keys_offset)))
            return false;
        if (e.node && !f->keys_offset && f->read && !f->read(&e, (char *)target + f->offset))
            return false;
    }
    return true;
}

bool read_section(const entry *e, void *target)
{
    return read_fields(e, e->field->fields, target);
}

bool pick_one_key(const entry *map, const char *const *keys, int *index)
{
    *index = -1;
    for (int i = 0; keys[i]; i++) {
        entry e = entry_child(map, keys[i]);
        if (!e.node)
            continue;
        if (*index >= 0)
            return REJECT(&e, "'%s' and '%s' exclude each other; remove one (with %s, by KEY=null)",
                          keys[*index], keys[i], map->loader->terms->override);
        *index = i;
    }
    if (*index >= 0)
        return true;
    suggestion all = {.word = ""};
    suggestion_offer_all(&all, keys);
    return REJECT(map, "an item of '%s' is incomplete; add one of: %s", map->key, all.known);
}

bool check_list(const entry *e)
{
    return e->node->kind == NODE_LIST || e->node->kind == NODE_NULL ||
           reject_kind(e, "a list, in [brackets] or with '- ' before each item");
}

void *allocate_items(const entry *list, size_t item_size, uint32_t *count)
{
    if (!check_list(list))
        return NULL;
    *count = (uint32_t)list->node->count;
    void *items = arena_alloc(list->loader->memory, *count, item_size);
    if (!items)
        (void)OUT_OF_MEMORY(list->loader->problem);
    return items;
}

bool keep_source(const entry *e, const char **source)
{
    const node *n = e->node;
    *source = n->line ? arena_printf(e->loader->memory, "%s:%zu", n->origin, n->line)
                      : arena_copy_text(e->loader->memory, n->origin);
    return *source || OUT_OF_MEMORY(e->loader->problem);
}
