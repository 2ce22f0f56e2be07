#include "app/scene/yaml/emit.h"

#include <string.h>
#include <strings.h>
#include <yaml.h>

typedef struct emitter {
    yaml_emitter_t yaml;
    yaml_event_t event;
    scalar_text *text_of;
    const void *context;
} emitter;

// After a function that has tried to make the event.
static bool emit(emitter *e, int made)
{
    return made && yaml_emitter_emit(&e->yaml, &e->event);
}

// A word that would be read as null is quoted.
static bool emit_scalar(emitter *e, const char *text, bool is_null)
{
    const bool is_plain =
        is_null || (*text && strcmp(text, "~") != 0 && strcasecmp(text, "null") != 0);
    return emit(e, yaml_scalar_event_initialize(&e->event, NULL, NULL, (const yaml_char_t *)text,
                                                -1, is_plain, true, YAML_ANY_SCALAR_STYLE));
}

// Of the members with one key, the first counts.
static bool is_hidden(const node *map, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (strcasecmp(map->members[i].key->text, map->members[index].key->text) == 0)
            return true;
    return false;
}

// A list of numbers, or of lists of them, stays on its line.
static bool is_compact(const node *n)
{
    return n->kind != NODE_MAP && (n->count == 0 || is_compact(n->members[0].value));
}

static bool emit_node(emitter *e, const node *n)
{
    if (n->kind == NODE_NULL || n->kind == NODE_SCALAR)
        return emit_scalar(e, n->kind == NODE_NULL ? "null" : e->text_of(n, e->context),
                           n->kind == NODE_NULL);
    const bool is_map = n->kind == NODE_MAP;
    const yaml_sequence_style_t style =
        is_compact(n) ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE;
    bool ok =
        emit(e, is_map ? yaml_mapping_start_event_initialize(&e->event, NULL, NULL, true,
                                                             YAML_BLOCK_MAPPING_STYLE)
                       : yaml_sequence_start_event_initialize(&e->event, NULL, NULL, true, style));
    for (size_t i = 0; ok && i < n->count; i++)
        if (!is_map || !is_hidden(n, i))
            ok = (!is_map || emit_scalar(e, n->members[i].key->text, false)) &&
                 emit_node(e, n->members[i].value);
    return ok && emit(e, is_map ? yaml_mapping_end_event_initialize(&e->event)
                                : yaml_sequence_end_event_initialize(&e->event));
}

bool document_emit(FILE *out, const node *root, scalar_text *text_of, const void *context)
{
    emitter e = {.text_of = text_of, .context = context};
    if (!yaml_emitter_initialize(&e.yaml))
        return false;
    yaml_emitter_set_output_file(&e.yaml, out);
    yaml_emitter_set_unicode(&e.yaml, true);
    const bool ok =
        emit(&e, yaml_stream_start_event_initialize(&e.event, YAML_UTF8_ENCODING)) &&
        emit(&e, yaml_document_start_event_initialize(&e.event, NULL, NULL, NULL, true)) &&
        emit_node(&e, root) && emit(&e, yaml_document_end_event_initialize(&e.event, true)) &&
        emit(&e, yaml_stream_end_event_initialize(&e.event));
    yaml_emitter_delete(&e.yaml);
    return ok;
}
