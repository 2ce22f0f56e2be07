// Under `raw_data`, M is the mass in g/m^2 and T the test of thickness. L, W and B are strips cut
// along the length, the width and the bias, each with up to five tests. A test's `samplesTree` is a
// list of passes, and each pass a flat list of distance in cm and force in grams.
#include "app/formats/u3m.h"

#include "app/base/file.h"
#include "app/formats/json_read.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#define CM 0.01
#define GRAM_FORCE 9.80665e-3 // N
#define LARGEST_SAMPLE 1e9
#define CONTACT_SHARE 0.1 // of the hardest press; a lighter one may not have reached the cloth

typedef struct u3m_reader {
    const char *path;
    arena *memory;
    problem *problem;
    char place[32]; // such as "raw_data.L.S2"
} u3m_reader;

#define REFUSE(r, format, ...)                                                                     \
    BAD_INPUT((r)->problem, "%.1000s: %s" format, (r)->path, (r)->place, __VA_ARGS__)

static bool read_samples(const u3m_reader *r, const cJSON *test, tela_strip_test *out)
{
    const cJSON *tree = json_child(test, "samplesTree"), *pass, *item;
    if (test && (!cJSON_IsObject(test) || (tree && !cJSON_IsArray(tree))))
        return REFUSE(r, " %s; export the file again", "is not a test with a list 'samplesTree'");
    size_t count = 0;
    cJSON_ArrayForEach (pass, tree)
        count += (size_t)cJSON_GetArraySize(pass);
    double *samples = ARENA_NEW(r->memory, double, count + 1);
    if (!samples)
        return OUT_OF_MEMORY(r->problem);

    size_t passes = count = 0;
    cJSON_ArrayForEach (pass, tree) {
        bool is_valid = cJSON_IsArray(pass);
        cJSON_ArrayForEach (item, pass) {
            is_valid = is_valid && json_is_within(item, -LARGEST_SAMPLE, LARGEST_SAMPLE);
            samples[count] = item->valuedouble * (count % 2 ? GRAM_FORCE : CM);
            count++;
        }
        if (!is_valid || count % 2)
            return REFUSE(r,
                          ".samplesTree[%zu] must be a list of numbers up to 1e9, a distance and "
                          "a force in turn; export the file again",
                          passes);
        passes++;
    }
    out->samples = samples;
    out->sample_count = (uint32_t)(count / 2);
    return true;
}

static bool read_side(const u3m_reader *r, const cJSON *item, const char *key, double *side)
{
    if (!json_is_within(item, 0.1, 1000))
        return REFUSE(r, ".%s must be a number of cm, from 0.1 to 1000; give the strip's", key);
    *side = item->valuedouble * CM;
    return true;
}

static bool read_strips(u3m_reader *r, const cJSON *raw, tela_cut cut, u3m_file *u3m)
{
    static const char *const cuts[] = {[TELA_WARP] = "L", [TELA_WEFT] = "W", [TELA_BIAS] = "B"};
    static const struct {
        const char *key;
        tela_strip_kind kind;
    } tests[] = {{"S1", TELA_PULLED},
                 {"S2", TELA_PULLED},
                 {"U1", TELA_BUCKLED_UP},
                 {"D1", TELA_BUCKLED_DOWN},
                 {"D2", TELA_BUCKLED_DOWN}};

    const cJSON *strips = json_child(raw, cuts[cut]);
    for (size_t k = 0; k < COUNT_OF(tests); k++) {
        const cJSON *test = json_child(strips, tests[k].key), *width = json_child(test, "width");
        tela_strip_test t = {sizeof t, .cut = cut, .kind = tests[k].kind};
        snprintf(r->place, sizeof r->place, "raw_data.%s.%s", cuts[cut], tests[k].key);
        if (!read_samples(r, test, &t))
            return false;
        if (!t.sample_count)
            continue;
        if (!read_side(r, json_child(test, "length"), "length", &t.length) ||
            !read_side(r, width ? width : json_child(strips, "width"), "width", &t.width))
            return false;
        u3m->tests[u3m->test_count++] = t;
    }
    return true;
}

// The gap under the lightest press.
static bool read_thickness(u3m_reader *r, const cJSON *raw, double *thickness)
{
    tela_strip_test press;
    strcpy(r->place, "raw_data.T");
    if (!read_samples(r, json_child(raw, "T"), &press))
        return false;
    const double *end = press.samples + 2 * (size_t)press.sample_count;
    double hardest = 0, lightest = INFINITY;
    for (const double *s = press.samples; s < end; s += 2)
        hardest = fmax(hardest, fabs(s[1]));
    for (const double *s = press.samples; s < end; s += 2)
        if (s[0] > 0 && fabs(s[1]) >= CONTACT_SHARE * hardest && fabs(s[1]) < lightest) {
            lightest = fabs(s[1]);
            *thickness = s[0];
        }
    return true;
}

static bool read_physics(u3m_reader *r, const cJSON *raw, u3m_file *u3m)
{
    const cJSON *mass = json_child(raw, "M");
    if (mass && !json_is_within(mass, 0, 0) && !json_is_within(mass, 1, 1e5))
        return REFUSE(r, "%s must be a number of g/m^2, from 1 to 100,000; correct it",
                      "raw_data.M");
    u3m->density = mass ? mass->valuedouble / 1000 : 0;
    return read_strips(r, raw, TELA_WARP, u3m) && read_strips(r, raw, TELA_WEFT, u3m) &&
           read_strips(r, raw, TELA_BIAS, u3m) && read_thickness(r, raw, &u3m->thickness);
}

// The format writes "null", in quotes, where there is no file.
static bool read_root(u3m_reader *r, const cJSON *root, u3m_file *u3m)
{
    const cJSON *raw = json_child(root, "raw_data"), *material = json_child(root, "material");
    if (cJSON_IsObject(raw))
        return read_physics(r, raw, u3m);
    if (!material)
        return REFUSE(r, "%s; name a U3M physics file that has them, or give the material's values",
                      "there are no raw tests, under 'raw_data'");
    const char *name = cJSON_GetStringValue(
        json_child(json_child(json_child(material, "physics"), "devices"), "fab"));
    if (!name || !*name || strcmp(name, "null") == 0)
        return REFUSE(r, "%s; export it with its measurements, or give the material's values",
                      "this material names no physics file, under material.physics.devices.fab");
    u3m->physics = arena_copy_text(r->memory, name);
    return u3m->physics || OUT_OF_MEMORY(r->problem);
}

bool u3m_parse(u3m_file *u3m, const char *path, const char *text, size_t size, arena *memory,
               problem *p)
{
    *u3m = (u3m_file){0};
    if (strncmp(text, "PK\3\4", 4) == 0)
        return BAD_INPUT(p, "%.1000s: this is an archive; unzip it, and name the .u3m file in it",
                         path);
    cJSON *root = json_parse(path, text, size, p);
    const bool ok = root && read_root(&(u3m_reader){path, memory, p, ""}, root, u3m);
    cJSON_Delete(root);
    return ok;
}

bool u3m_read(u3m_file *u3m, const char *path, const char *source, arena *memory, problem *p)
{
    byte_array text = {0};
    const int error = read_file(path, U3M_MAX_SIZE, &text);
    if (error == EFBIG)
        return BAD_INPUT(p,
                         "%.1000s: larger than the limit of 16 MiB for a U3M file; if it is an "
                         "archive, unzip it and name the .u3m file in it",
                         path);
    if (error)
        return reject_unreadable(source, "U3M file", path, error, p);
    const bool ok = u3m_parse(u3m, path, text.items, text.count, memory, p);
    free(text.items);
    return ok;
}
