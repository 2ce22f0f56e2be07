#include "app/cli/options.h"

#include "app/base/names.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_THREADS = 1024, MAX_PIXELS_A_SIDE = 16384, MAX_SAMPLES = 100000 };

typedef struct option_spec option_spec;

// One use of an option.
typedef struct option_use {
    const option_spec *spec;
    const char *value; // NULL for a flag
    options *options;
    scene_override *overrides; // with room for every argument
    problem *problem;
} option_use;

struct option_spec {
    const char *name;
    bool (*parse)(const option_use *use);
    const char *value; // how the help names it; NULL for a flag
    const char *help;  // NULL leaves it out of the help
    unsigned group;    // a TAKES_ bit; 0 for an option of every command
    char letter;
    const char *scene_key;    // for parse_override
    size_t offset;            // in `options`, for parse_flag, parse_count and parse_list
    const char *const *names; // for parse_list: its words, or NULL
    uint32_t min, max;        // of counts
};

#define REFUSE(use, format, ...)                                                                   \
    BAD_INPUT((use)->problem, "--%s %.100s: " format, (use)->spec->name, (use)->value, __VA_ARGS__)

static void *target(const option_use *use)
{
    return (char *)use->options + use->spec->offset;
}

static bool parse_flag(const option_use *use)
{
    *(bool *)target(use) = true;
    return true;
}

static bool parse_override(const option_use *use)
{
    arena *memory = &use->options->memory;
    const char *key = use->spec->scene_key;
    scene_override *override = &use->overrides[use->options->scene.override_count++];
    override->option = arena_printf(memory, "--%s %s", use->spec->name, use->value);
    override->assignment = key ? arena_printf(memory, "%s=%s", key, use->value) : use->value;
    return (override->option && override->assignment) || OUT_OF_MEMORY(use->problem);
}

static bool parse_output(const option_use *use)
{
    // Without the slash that a shell's completion adds, as names are joined to it.
    int length = (int)strlen(use->value);
    while (length > 1 && use->value[length - 1] == '/')
        length--;
    use->options->output = arena_printf(&use->options->memory, "%.*s", length, use->value);
    if (!use->options->output)
        return OUT_OF_MEMORY(use->problem);
    return *use->value || REFUSE(use, "%s", "the name is empty; give a folder");
}

// Moves past a number from 1 to `max`, if there is one at *text.
static bool scan_count(const char **text, unsigned long max, uint32_t *count)
{
    char *end;
    unsigned long value = strtoul(*text, &end, 10);
    if (!isdigit((unsigned char)**text) || value < 1 || value > max)
        return false;
    *text = end;
    *count = (uint32_t)value;
    return true;
}

static bool parse_count(const option_use *use)
{
    const char *c = use->value;
    return (scan_count(&c, use->spec->max, target(use)) && !*c) ||
           REFUSE(use, "give a whole number from 1 to %u", use->spec->max);
}

static bool parse_devices(const option_use *use)
{
    uint32_t *set = &use->options->scene.devices;
    *set = 0;
    for (const char *c = use->value;; c++) {
        char *end;
        unsigned long index = strtoul(c, &end, 10);
        if (!isdigit((unsigned char)*c) || index > 31 || (*end && *end != ','))
            return REFUSE(use, "%s", "give numbers from 'tela devices', such as 0,1");
        if (*set >> index & 1)
            return REFUSE(use, "device %lu is given twice; give it once", index);
        *set |= 1u << index;
        c = end;
        if (!*c)
            return true;
    }
}

static bool parse_dump_frame(const option_use *use)
{
    const char *c = use->value;
    return (scan_count(&c, INT32_MAX, &use->options->dump_frame) && !*c) ||
           REFUSE(use, "%s", "give a frame from 1 on; frame 0 is the start, and solves nothing");
}

static bool parse_size(const option_use *use)
{
    const char *c = use->value;
    options *o = use->options;
    return (scan_count(&c, MAX_PIXELS_A_SIDE, &o->width) && tolower((unsigned char)*c++) == 'x' &&
            scan_count(&c, MAX_PIXELS_A_SIDE, &o->height) && !*c) ||
           REFUSE(use, "give WIDTHxHEIGHT, each from 1 to %d, such as 1280x720", MAX_PIXELS_A_SIDE);
}

static bool choose(const option_use *use, const char *const *names, const char *word, int *index)
{
    *index = name_index(names, word);
    if (*index >= 0)
        return true;
    suggestion s = {.word = word};
    suggestion_offer_all(&s, names);
    return REFUSE(use, "unknown value '%.60s'; %s", word, suggestion_text(&s));
}

static bool parse_simd(const option_use *use)
{
    int index;
    if (!choose(use, simd_names, use->value, &index))
        return false;
    use->options->scene.simd = (tela_simd)index;
    return true;
}

static bool parse_offload(const option_use *use)
{
    int index;
    if (!choose(use, offload_names, use->value, &index))
        return false;
    use->options->scene.offload = (tela_offload)index;
    return true;
}

static bool parse_view(const option_use *use)
{
    int index;
    if (!choose(use, view_names, use->value, &index))
        return false;
    use->options->view = (uint32_t)index;
    return true;
}

static bool parse_formats(const option_use *use)
{
    use->options->formats = 0;
    if (strcasecmp(use->value, "none") == 0)
        return true;
    char *list = arena_printf(&use->options->memory, "%s", use->value);
    if (!list)
        return OUT_OF_MEMORY(use->problem);
    char *rest;
    for (char *word = strtok_r(list, ", ", &rest); word; word = strtok_r(NULL, ", ", &rest)) {
        int index;
        if (!choose(use, format_names, word, &index))
            return false;
        use->options->formats |= 1u << index;
    }
    return use->options->formats || REFUSE(use, "%s", "give formats, such as obj,pc2, or none");
}

static bool parse_list_item(const option_use *use, const char *word, uint32_t *item)
{
    const option_spec *spec = use->spec;
    if (!spec->names)
        return (scan_count(&word, spec->max, item) && !*word && *item >= spec->min) ||
               REFUSE(use, "give whole numbers from %u to %u, with commas between", spec->min,
                      spec->max);
    int index;
    bool known = choose(use, spec->names, word, &index);
    *item = (uint32_t)index;
    return known;
}

static bool parse_list(const option_use *use)
{
    number_list *list = target(use);
    char *words = arena_printf(&use->options->memory, "%s", use->value);
    if (!words)
        return OUT_OF_MEMORY(use->problem);
    list->count = 0;
    char *rest;
    for (char *word = strtok_r(words, ", ", &rest); word; word = strtok_r(NULL, ", ", &rest)) {
        if (list->count == COUNT_OF(list->items))
            return REFUSE(use, "give at most %u values", COUNT_OF(list->items));
        if (!parse_list_item(use, word, &list->items[list->count++]))
            return false;
    }
    return list->count || REFUSE(use, "%s", "the list is empty; give at least one value");
}

static bool parse_scaling(const option_use *use)
{
    static const char *const names[] = {"strong", "weak", NULL};
    int index;
    bool known = choose(use, names, use->value, &index);
    use->options->bench.weak = index == 1;
    return known;
}

static bool parse_index(const option_use *use, bool *given, uint32_t *index)
{
    const char *c = use->value + strspn(use->value, "0");
    *given = true;
    *index = 0;
    return (*use->value && (!*c || (scan_count(&c, INT32_MAX, index) && !*c))) ||
           REFUSE(use, "give a whole number from 0 to %d", INT32_MAX);
}

static bool parse_interval(const option_use *use)
{
    uint32_t seconds;
    bool given;
    const bool parsed = parse_index(use, &given, &seconds);
    use->options->checkpoint_interval_s = seconds;
    return parsed;
}

static bool parse_local_rank(const option_use *use)
{
    return parse_index(use, &use->options->has_local_rank, &use->options->local_rank);
}

static bool parse_from(const option_use *use)
{
    return parse_index(use, &use->options->goes_back, &use->options->from_frame);
}

static bool parse_task(const option_use *use)
{
    return parse_index(use, &use->options->sweep.has_task, &use->options->sweep.task);
}

static bool parse_vary(const option_use *use)
{
    text_list *varied = &use->options->sweep.varied;
    varied->items[varied->count++] = use->value;
    return true;
}

#define IN(member) .offset = offsetof(options, member)

static const option_spec specs[] = {
    {"output", parse_output, "DIR", "the folder to write to", TAKES_OUTPUT | TAKES_FOLDER,
     .letter = 'o'},
    {"format", parse_formats, "LIST", "obj (the default), ply, pc2, usd, png or none",
     .group = TAKES_OUTPUT},
    {"resume", parse_flag, NULL, "go on with an earlier run in DIR, or extend it", TAKES_OUTPUT,
     IN(resume)},
    {"from", parse_from, "N", "with --resume: go back to frame N or before, and redo the rest",
     .group = TAKES_RUN},
    {"overwrite", parse_flag, NULL, "replace an earlier run in DIR", TAKES_OUTPUT | TAKES_FOLDER,
     IN(overwrite)},
    {"dump-system", parse_dump_frame, "F", "also write frame F's first linear system",
     .group = TAKES_OUTPUT},
    {"checkpoint-every", parse_interval, "S", "seconds between checkpoints; 0 for every frame",
     .group = TAKES_OUTPUT},
    {"local-rank", parse_local_rank, "N", .group = TAKES_OUTPUT},
    {"dry-run", parse_flag, .group = TAKES_CASE, IN(dry_run)},
    {"released-presets", parse_flag, .group = TAKES_CASE, IN(scene.released_presets)},
    {"vary", parse_vary, "KEY=A,B,C", "the values that a scene key takes in turn; repeatable",
     .group = TAKES_SWEEP},
    {"task", parse_task, "K", "run only case K, from 0, as one of a job array",
     .group = TAKES_SWEEP},
    {"size", parse_size, "WxH", "of the window or PNG frames; 1280x720 by default",
     .group = TAKES_SIZE},
    {"view", parse_view, "NAME", "shaded, wireframe, strain or contacts", .group = TAKES_SIZE},
    {"set", parse_override, "KEY=VALUE", "override a scene key: --set cloths.0.material=silk",
     .group = TAKES_SCENE | TAKES_BENCH},
    {"frames", parse_override, "N", "short for --set time.frames=N", TAKES_SCENE | TAKES_BENCH,
     .scene_key = "time.frames"},
    {"backend", parse_override, "NAME", "auto, openmp, opencl, cuda or spe", TAKES_SCENE,
     .scene_key = "solver.backend"},
    {"precision", parse_override, "NAME", "single or double", TAKES_SCENE,
     .scene_key = "solver.precision"},
    {"threads", parse_count, "N", "how many; never changes a result", TAKES_SCENE,
     IN(scene.threads), .max = MAX_THREADS},
    {"simd", parse_simd, "NAME", "auto, portable, avx2 or avx512",
     .group = TAKES_SCENE | TAKES_BENCH},
    {"devices", parse_devices, "LIST", "of the back end, such as 0,1; see 'tela devices'",
     .group = TAKES_SCENE | TAKES_BENCH},
    {"offload", parse_offload, "NAME", "what one device runs: the whole step, or only the solve",
     .group = TAKES_SCENE},
    {"json", parse_flag, NULL, "print the devices as JSON", TAKES_JSON, IN(json)},
    {"quiet", parse_flag, NULL, "print only warnings and errors", TAKES_SCENE, 'q', IN(quiet)},
    {"operations", parse_list, "LIST", "to time, such as axpy,hybrid_product; all by default",
     TAKES_BENCH, IN(bench.operations), .names = operation_names},
    {"particles", parse_list, "LIST", "sizes to time; 1024,4096,16384 by default", TAKES_BENCH,
     IN(bench.particles), .min = 64, .max = TELA_MAX_PARTICLES},
    {"backend", parse_list, "LIST", "back ends to time", TAKES_BENCH, IN(bench.backends),
     .names = backend_names},
    {"precision", parse_list, "LIST", "precisions to time", TAKES_BENCH, IN(bench.precisions),
     .names = precision_names},
    {"threads", parse_list, "LIST", "numbers of workers to time", TAKES_BENCH, IN(bench.workers),
     .min = 1, .max = MAX_THREADS},
    {"scaling", parse_scaling, "NAME", "strong, or weak: the sizes grow with the workers",
     .group = TAKES_BENCH},
    {"samples", parse_count, "N", "of each timing; 15 by default", TAKES_BENCH, IN(bench.samples),
     .max = MAX_SAMPLES},
    {"csv", parse_flag, NULL, "print the timings as CSV, with every column", TAKES_BENCH,
     IN(bench.csv)},
    {"help", parse_flag, NULL, "print this", .letter = 'h', IN(help)},
    {"version", parse_flag, NULL, "print the version", IN(version)},
};

static bool is_taken(const option_spec *spec, unsigned takes)
{
    return !spec->group || (spec->group & takes);
}

// Commands may each have their own option of one name.
static bool is_hidden(const option_spec *spec, unsigned takes)
{
    for (const option_spec *other = specs; other < specs + COUNT_OF(specs); other++)
        if (is_taken(other, takes) && strcmp(other->name, spec->name) == 0)
            return !is_taken(spec, takes);
    return false;
}

// What getopt_long returns for an option.
static int code_of(const option_spec *spec)
{
    return spec->letter ? spec->letter : 256 + (int)(spec - specs);
}

static const option_spec *spec_of(int code)
{
    for (size_t i = 0; i < COUNT_OF(specs); i++)
        if (code_of(&specs[i]) == code)
            return &specs[i];
    return NULL;
}

static bool explain_bad_option(const char *argument, unsigned takes, problem *p)
{
    const option_spec *spec = spec_of(optopt);
    if (spec && spec->value)
        return BAD_INPUT(p, "--%s: the value is missing; write --%s %s", spec->name, spec->name,
                         spec->value);
    if (spec)
        return BAD_INPUT(p, "--%s: takes no value; remove it", spec->name);
    if (optopt)
        return BAD_INPUT(p, "-%c: unknown option; 'tela --help' lists them", optopt);

    suggestion s = {.word = argument + strspn(argument, "-")};
    for (size_t i = 0; i < COUNT_OF(specs); i++)
        if (specs[i].help && is_taken(&specs[i], takes))
            suggestion_offer(&s, specs[i].name);
    return BAD_INPUT(p, "%.100s: unknown option; %s", argument, suggestion_text(&s));
}

// getopt_long minds case. So a long option that it did not know is put in lower case, up to its
// value, for it to read again. False if that changes nothing.
static bool retry_in_lower_case(char **argv)
{
    bool changed = false;
    for (char *c = argv[optind - 1]; !optopt && *c && *c != '='; c++) {
        changed |= isupper((unsigned char)*c) != 0;
        *c = (char)tolower((unsigned char)*c);
    }
    optind -= changed;
    return changed;
}

// A sweep gives each case its own -o and -q, and all the other options of a run.
static bool pass_on(const option_use *use)
{
    if (use->spec->letter || use->spec->group == TAKES_SWEEP)
        return true;
    text_list *list = &use->options->sweep.passed_on;
    list->items[list->count] = arena_printf(&use->options->memory, "--%s%s%s", use->spec->name,
                                            use->value ? "=" : "", use->value ? use->value : "");
    return list->items[list->count++] || OUT_OF_MEMORY(use->problem);
}

bool options_parse(options *o, int argc, char **argv, unsigned takes, problem *p)
{
    static const scene_terms terms = {"--set", "--resume", "'tela scenes sphere'", "prints"};
    *o = (options){.scene.terms = &terms,
                   .formats = FORMAT_OBJ,
                   .width = 1280,
                   .height = 720,
                   .checkpoint_interval_s = -1};
    scene_override *overrides = ARENA_NEW(&o->memory, scene_override, (size_t)argc);
    o->sweep.varied.items = ARENA_NEW(&o->memory, const char *, (size_t)argc);
    o->sweep.passed_on.items = ARENA_NEW(&o->memory, const char *, (size_t)argc);
    if (!overrides || !o->sweep.varied.items || !o->sweep.passed_on.items)
        return OUT_OF_MEMORY(p);
    o->scene.overrides = overrides;

    struct option longs[COUNT_OF(specs) + 1] = {0};
    struct option *next = longs;
    for (const option_spec *spec = specs; spec < specs + COUNT_OF(specs); spec++)
        if (!is_hidden(spec, takes))
            *next++ = (struct option){spec->name, spec->value != NULL, NULL, code_of(spec)};

    opterr = 0;
    optind = 0;
    for (int code; (code = getopt_long(argc, argv, "o:qh", longs, NULL)) != -1;) {
        option_use use = {spec_of(code), optarg, o, overrides, p};
        if (!use.spec && retry_in_lower_case(argv))
            continue;
        if (!use.spec)
            return explain_bad_option(argv[optind - 1], takes, p);
        if (!is_taken(use.spec, takes))
            return BAD_INPUT(p, "--%s: not an option of this command; leave it out",
                             use.spec->name);
        if (!use.spec->parse(&use) || !pass_on(&use))
            return false;
    }
    o->scene.name = optind < argc ? argv[optind] : NULL;
    return optind + 1 >= argc ||
           BAD_INPUT(
               p,
               "%.100s: the scene is already '%.100s'; give one, and quote any value with spaces",
               argv[optind + 1], o->scene.name);
}

bool options_check_output(const options *o, const char *command, problem *p)
{
    if (!o->scene.name || !o->output)
        return BAD_INPUT(p, "tela %s: no %s was given; write 'tela %s SCENE -o DIR'", command,
                         o->scene.name ? "folder" : "scene", command);
    if (o->goes_back && !o->resume)
        return BAD_INPUT(p, "--from: goes back within an earlier run; add --resume");
    if (o->resume && o->overwrite)
        return BAD_INPUT(p, "--resume: keeps the earlier run, which --overwrite removes; give one");
    return true;
}

void options_free(options *o)
{
    arena_free(&o->memory);
}

void options_print_help(FILE *out, unsigned takes)
{
    for (const option_spec *spec = specs; spec < specs + COUNT_OF(specs); spec++) {
        if (!spec->help || !is_taken(spec, takes))
            continue;
        int width = spec->letter ? fprintf(out, "  -%c, ", spec->letter) : fprintf(out, "      ");
        width += fprintf(out, "--%s %s", spec->name, spec->value ? spec->value : "");
        fprintf(out, "%*s%s\n", HELP_COLUMN - width, "", spec->help);
    }
}
