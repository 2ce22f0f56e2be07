#include "app/scene/fields.h"

#include "app/names.h"
#include "sim/tela.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const range positive = {DBL_MIN, INFINITY, "above 0"};
const range not_negative = {0, INFINITY, "0 or more"};
const range zero_to_one = {0, 1, "from 0 to 1"};
const range frame_rate = {1e-3, 1e6, "from 0.001 to 1,000,000"};

static bool reject_kind(const entry *e, const char *wanted)
{
    static const char *const found[] = {
        [NODE_NULL] = "empty", [NODE_LIST] = "a list", [NODE_MAP] = "a map"};
    if (e->node->kind == NODE_SCALAR)
        return REJECT(e, "'%s' must be %s, not '%.60s'", e->key, wanted, e->node->text);
    return REJECT(e, "'%s' must be %s, but it is %s", e->key, wanted, found[e->node->kind]);
}

// Word processors and web pages put in dashes, quotes and spaces that pass for the plain ones.
static bool is_ascii(const char *text)
{
    while (*text && (unsigned char)*text < 0x80)
        text++;
    return !*text;
}

#define RETYPE "retype it, as it has a character that is not plain ASCII"

// ---- Maps and lists ----------------------------------------------------------------------------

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
        while (f->key && strcmp(f->key, m->key->text) != 0)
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
        if (e.node && f->read && !f->read(&e, (char *)target + f->offset))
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
            return REJECT(&e,
                          "'%s' and '%s' exclude each other; remove one (with --set, by "
                          "KEY=null)",
                          keys[*index], keys[i]);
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

// ---- Numbers -----------------------------------------------------------------------------------

bool read_number(const entry *e, void *target)
{
    const char *text = e->node->text;
    char *end;
    double x = strtod(text, &end);
    if (*end == ',' && isdigit((unsigned char)end[1]))
        return REJECT(e, "'%s' is '%.60s', with a decimal comma; write a point", e->key, text);
    if (!is_ascii(end))
        return REJECT(e, "'%s' must be a number, not '%.60s'; " RETYPE, e->key, text);
    if (end == text || *end || isnan(x))
        return reject_kind(e, "a number");

    const range *allowed = e->field ? e->field->range : NULL;
    if (allowed && (x < allowed->min || x > allowed->max))
        return reject_kind(e, allowed->text);
    if (fabs(x) > LARGEST_NUMBER)
        return reject_kind(e, "at most 1e12 in size");
    *(double *)target = x;
    return true;
}

bool read_whole(const entry *e, void *target)
{
    double x = 0;
    if (!read_number(e, &x))
        return false;
    if (x < 0 || x > INT32_MAX || x != floor(x))
        return reject_kind(e, "a whole number from 0 to 2,147,483,647");
    *(uint32_t *)target = (uint32_t)x;
    return true;
}

static bool is_auto(const entry *e)
{
    return strcasecmp(e->node->text, "auto") == 0;
}

bool read_number_or_auto(const entry *e, void *target)
{
    *(double *)target = 0;
    return is_auto(e) || read_number(e, target);
}

bool read_whole_or_auto(const entry *e, void *target)
{
    *(uint32_t *)target = 0;
    return is_auto(e) || read_whole(e, target);
}

static bool read_tuple(const entry *e, size_t count, reader *read, size_t size, void *target)
{
    if (e->node->kind != NODE_LIST)
        return reject_kind(e, count == 3 ? "three numbers, as [X, Y, Z]"
                                         : "a number, or two as [U, V]");
    if (e->node->count != count)
        return REJECT(e, "'%s' must have %zu numbers, not %zu; %s", e->key, count, e->node->count,
                      e->node->count > count ? "write any decimal comma as a point"
                                             : "put a comma between each and the next");
    for (size_t i = 0; i < count; i++) {
        entry item = entry_item(e, i);
        if (!read(&item, (char *)target + i * size))
            return false;
    }
    return true;
}

bool read_vector(const entry *e, void *target)
{
    return read_tuple(e, 3, read_number, sizeof(double), target);
}

static bool read_one_or_two(const entry *e, reader *read, size_t size, void *target)
{
    if (e->node->kind == NODE_SCALAR)
        return read(e, target) && read(e, (char *)target + size);
    return read_tuple(e, 2, read, size, target);
}

bool read_pair(const entry *e, void *target)
{
    return read_one_or_two(e, read_number, sizeof(double), target);
}

bool read_whole_pair(const entry *e, void *target)
{
    return read_one_or_two(e, read_whole, sizeof(uint32_t), target);
}

// ---- Words -------------------------------------------------------------------------------------

// False at even indices and true at odd ones.
static const char *const truth_names[] = {"false", "true", "no", "yes", "off", "on", NULL};

bool read_bool(const entry *e, void *target)
{
    int index = name_index(truth_names, e->node->text);
    *(bool *)target = index % 2 == 1;
    return index >= 0 || reject_kind(e, "true or false");
}

bool read_switch(const entry *e, void *target)
{
    int index = name_index(truth_names, e->node->text);
    if (index < 0)
        *(tela_switch *)target = TELA_AUTO;
    else
        *(tela_switch *)target = index % 2 ? TELA_ON : TELA_OFF;
    return index >= 0 || is_auto(e) || reject_kind(e, "auto, true or false");
}

bool read_choice(const entry *e, void *target)
{
    if (e->node->kind != NODE_SCALAR)
        return reject_kind(e, "a word");
    int index = name_index(e->field->choices, e->node->text);
    if (index >= 0) {
        memcpy(target, &index, sizeof index);
        return true;
    }
    suggestion s = {.word = e->node->text};
    suggestion_offer_all(&s, e->field->choices);
    return REJECT(e, "unknown %s '%.60s'; %s", e->key, s.word, suggestion_text(&s));
}

static bool read_prefixed(const entry *e, const char *prefix, const char **target)
{
    if (e->node->kind != NODE_SCALAR || !*e->node->text)
        return reject_kind(e, "some text");
    *target = arena_printf(e->loader->memory, "%s%s", prefix, e->node->text);
    return *target || OUT_OF_MEMORY(e->loader->problem);
}

bool read_text(const entry *e, void *target)
{
    return read_prefixed(e, "", target);
}

bool read_name(const entry *e, void *target)
{
    enum { LONGEST = 200 };
    static const char *const line_breaks[] = {"\xc2\x85", "\xe2\x80\xa8",
                                              "\xe2\x80\xa9"}; // Unicode's
    const char *name = e->node->text;
    bool usable = strlen(name) <= LONGEST && strcmp(name, ".") != 0 && strcmp(name, "..") != 0;
    for (const char *c = name; *c; c++)
        usable = usable && *c != '/' && *c != '\\' && !iscntrl((unsigned char)*c);
    for (size_t i = 0; i < COUNT_OF(line_breaks); i++)
        usable = usable && !strstr(name, line_breaks[i]);
    if (!usable)
        return REJECT(e,
                      "'%s' must be usable as a file name; write up to %d bytes on one line, "
                      "without slashes",
                      e->key, LONGEST);
    return read_text(e, target);
}

bool read_path(const entry *e, void *target)
{
    return read_prefixed(e, *e->node->text == '/' ? "" : e->loader->folder, target);
}
