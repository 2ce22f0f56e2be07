#include "app/scene/yaml/values.h"

#include "app/base/names.h"
#include "app/base/path.h"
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

// ---- Numbers -----------------------------------------------------------------------------------

// Like strtod, which knows JSON's `Infinity` but not YAML's `.inf`.
static double parse_number(const char *text, char **end)
{
    const char *magnitude = text + (*text == '-' || *text == '+');
    if (strcasecmp(magnitude, ".inf") == 0)
        return strtod(magnitude + 1, end) * (*text == '-' ? -1 : 1);
    return strtod(text, end);
}

static bool keeps_default(const entry *e)
{
    char *end;
    return e->field && e->field->unlimited && parse_number(e->node->text, &end) == INFINITY &&
           !*end;
}

bool read_number(const entry *e, void *target)
{
    if (keeps_default(e))
        return true;
    const char *text = e->node->text;
    char *end;
    double x = parse_number(text, &end);
    if (*end == ',' && isdigit((unsigned char)end[1]))
        return REJECT(e, "'%s' is '%.60s', with a decimal comma; write a point", e->key, text);
    if (end == text || *end || isnan(x))
        return reject_kind(e, "a number");

    const range *allowed = e->field ? e->field->range : NULL;
    if (allowed && (x < allowed->min || x > allowed->max))
        return reject_kind(e, allowed->text);
    if (isinf(x))
        return REJECT(e, "'%s' cannot be infinite; %s", e->key,
                      e->field && e->field->if_infinite ? e->field->if_infinite
                                                        : "it must be at most 1e12 in size");
    if (fabs(x) > LARGEST_NUMBER)
        return reject_kind(e, "at most 1e12 in size");
    *(double *)target = x;
    return true;
}

bool read_whole(const entry *e, void *target)
{
    if (keeps_default(e))
        return true;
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

bool read_direction(const entry *e, void *target)
{
    const double *v = target;
    if (!read_vector(e, target))
        return false;
    if (v[0] == 0 && v[1] == 0 && v[2] == 0)
        return REJECT(e, "'%s' is zero; give a direction, such as [0, 1, 0]", e->key);
    return true;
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
    if (e->node->kind != NODE_SCALAR || !is_ascii(e->node->text))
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
    // Unicode's next line, line separator and paragraph separator.
    static const char *const line_breaks[] = {"\xc2\x85", "\xe2\x80\xa8", "\xe2\x80\xa9"};
    const char *name = e->node->text;
    bool usable = strlen(name) <= LONGEST && strcmp(name, ".") != 0 && strcmp(name, "..") != 0;
    for (const char *c = name; *c; c++)
        usable = usable && !is_separator(*c) && *c != '\\' && !iscntrl((unsigned char)*c);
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
    return read_prefixed(e, is_absolute(e->node->text) ? "" : e->loader->folder, target) &&
           add_input(e, *(const char **)target);
}

bool add_input(const entry *e, const char *path)
{
    loader *l = e->loader;
    scene_input *input = ARENA_NEW(l->memory, scene_input, 1);
    if (!input)
        return OUT_OF_MEMORY(l->problem);
    *input = (scene_input){path, e->node, *l->inputs};
    *l->inputs = input;
    return true;
}
