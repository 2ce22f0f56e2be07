#include "app/formats/obj_read.h"

#include "app/base/file.h"
#include "app/base/text_end.h"
#include "app/formats/triangulate.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define MAX_FILE_SIZE ((size_t)2 << 30)
#define TOO_MANY_VERTICES "more vertices than the limit of 20,000,000; use a coarser mesh"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define CTRL_Z "\x1a"
#define NO_BREAK_SPACE "\xc2\xa0"

typedef struct token {
    const char *text;
    int length; // 0 at the end of a line
} token;

// A face may use elements that come later in the file, so the highest index is checked at the end.
typedef struct index_use {
    const char *element;
    size_t highest; // counting from 1
    size_t line;
} index_use;

// The spans that the last `o` or `g` began.
typedef struct open_spans {
    size_t first, end;
} open_spans;

typedef struct parser {
    obj_file *obj;
    const char *path;
    const char *cursor;
    size_t line;
    uint32_t largest_polygon;
    index_use vertex_use, uv_use;
    open_spans object, groups;
    problem *problem;
} parser;

#define SYNTAX_ERROR(in, ...) BAD_INPUT_AT((in)->problem, (in)->path, (in)->line, __VA_ARGS__)
#define QUOTED(word) ((word).length < 40 ? (word).length : 40), (word).text // for '%.*s'

// ---- Lines and words ---------------------------------------------------------------------------

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r' || c == '\0' || c == *CTRL_Z;
}

static bool continues_line(const char *c)
{
    return *c == '\\' && ends_line(c[1 + strspn(c + 1, " \t")]);
}

// DOS ends a file with Ctrl-Z, so files that were joined have one after each.
static void next_line(parser *in)
{
    in->cursor += strcspn(in->cursor, "\r\n" CTRL_Z);
    if (*in->cursor == *CTRL_Z) {
        in->cursor++;
        return;
    }
    in->cursor += *in->cursor == '\r';
    in->cursor += *in->cursor == '\n';
    in->line++;
}

// A '#' starts a comment only between words: within one it may be part of a name or of "1.#INF".
static token next_token(parser *in)
{
    while (is_blank(*in->cursor) || continues_line(in->cursor))
        if (is_blank(*in->cursor))
            in->cursor++;
        else
            next_line(in);
    const char *start = in->cursor;
    if (*start != '#')
        while (!is_blank(*in->cursor) && !ends_line(*in->cursor) && !continues_line(in->cursor))
            in->cursor++;
    return (token){start, (int)(in->cursor - start)};
}

static bool token_is(token word, const char *text)
{
    return (size_t)word.length == strlen(text) && strncasecmp(word.text, text, strlen(text)) == 0;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

// ---- Vertices ----------------------------------------------------------------------------------

static bool parse_number(parser *in, token word, double *number)
{
    char *end;
    *number = strtod(word.text, &end);
    if (end == word.text + word.length && isfinite(*number))
        return true;
    if (*end == ',' && isdigit((unsigned char)end[1]))
        return SYNTAX_ERROR(in, "'%.*s' has a decimal comma; export the mesh with decimal points",
                            QUOTED(word));
    return SYNTAX_ERROR(in, "'%.*s' is not a finite number; mend it or export the mesh again",
                        QUOTED(word));
}

// Anything after the three coordinates is a weight or a colour.
static bool parse_position(parser *in)
{
    if (in->obj->positions.count == 3 * (size_t)TELA_MAX_PARTICLES)
        return SYNTAX_ERROR(in, TOO_MANY_VERTICES);
    for (int k = 0; k < 3; k++) {
        token word = next_token(in);
        double x;
        if (!word.length)
            return SYNTAX_ERROR(in, "a vertex has %d of its 3 coordinates; write 'v X Y Z'", k);
        if (!parse_number(in, word, &x))
            return false;
        if (!ARRAY_PUSH(&in->obj->positions, x))
            return OUT_OF_MEMORY(in->problem);
    }
    return true;
}

static bool parse_uv(parser *in)
{
    for (int k = 0; k < 2; k++) {
        token word = next_token(in);
        double x = 0;
        if (word.length && !parse_number(in, word, &x))
            return false;
        if (!ARRAY_PUSH(&in->obj->uvs, x))
            return OUT_OF_MEMORY(in->problem);
    }
    return true;
}

// ---- Faces -------------------------------------------------------------------------------------

// A negative index counts back from the last of the elements defined so far.
static bool resolve_index(parser *in, long long written, size_t defined, index_use *use,
                          uint32_t *index)
{
    long long number = written < 0 ? (long long)defined + written + 1 : written;
    if (number < 1)
        return SYNTAX_ERROR(in, "there is no %s %lld; indices count from 1, or back from -1",
                            use->element, written);
    if ((size_t)number > use->highest) {
        use->highest = (size_t)number;
        use->line = in->line;
    }
    *index = (uint32_t)(number - 1);
    return true;
}

// Moves past an integer, if there is one at *text.
static bool scan_integer(const char **text, long long *value)
{
    if (!isdigit((unsigned char)(*text)[**text == '-' || **text == '+']))
        return false;
    char *end;
    *value = strtoll(*text, &end, 10);
    *text = end;
    return true;
}

// One of v, v/vt, v//vn and v/vt/vn.
static bool parse_corner(parser *in, token word, obj_corner *result)
{
    long long indices[3] = {0};
    bool given[3] = {0};
    const char *c = word.text;
    given[0] = scan_integer(&c, &indices[0]);
    for (int k = 1; k < 3 && *c == '/'; k++) {
        c++;
        given[k] = scan_integer(&c, &indices[k]);
    }
    if (!given[0] || c != word.text + word.length)
        return SYNTAX_ERROR(in, "'%.*s' is not a corner; write V, V/VT or V/VT/VN", QUOTED(word));

    const obj_file *obj = in->obj;
    result->uv = TELA_NO_UV;
    return resolve_index(in, indices[0], obj->positions.count / 3, &in->vertex_use,
                         &result->vertex) &&
           (!given[1] ||
            resolve_index(in, indices[1], obj->uvs.count / 2, &in->uv_use, &result->uv));
}

static bool parse_face(parser *in)
{
    uint32_t size = 0;
    for (token word = next_token(in); word.length; word = next_token(in)) {
        obj_corner c;
        if (++size > OBJ_MAX_CORNERS)
            return SYNTAX_ERROR(in, "a face has more corners than the limit of 10,000; split it");
        if (!parse_corner(in, word, &c))
            return false;
        if (!ARRAY_PUSH(&in->obj->corners, c))
            return OUT_OF_MEMORY(in->problem);
    }
    if (size < 3)
        return SYNTAX_ERROR(in, "a face has %u of at least 3 corners; is the file cut short?",
                            size);
    in->obj->triangle_count += size - 2;
    if (size > in->largest_polygon)
        in->largest_polygon = size;
    return ARRAY_PUSH(&in->obj->polygon_sizes, size) || OUT_OF_MEMORY(in->problem);
}

static bool parse_polyline(parser *in)
{
    obj_corner from = {0}, to;
    token word = next_token(in);
    if (word.length && !parse_corner(in, word, &from))
        return false;
    for (word = next_token(in); word.length; word = next_token(in), from = to) {
        if (!parse_corner(in, word, &to))
            return false;
        if (!ARRAY_PUSH(&in->obj->segments, from.vertex) ||
            !ARRAY_PUSH(&in->obj->segments, to.vertex))
            return OUT_OF_MEMORY(in->problem);
    }
    return true;
}

static bool check_indices(const parser *in, const index_use *use, size_t count)
{
    if (use->highest <= count)
        return true;
    return BAD_INPUT_AT(in->problem, in->path, use->line,
                        "this line uses %s %zu, but the file has %zu; export the mesh again",
                        use->element, use->highest, count);
}

static bool triangulate_faces(parser *in)
{
    obj_file *obj = in->obj;
    obj->triangles = ARENA_NEW(&obj->memory, uint32_t, 3 * obj->triangle_count);
    obj->uv_triangles = ARENA_NEW(&obj->memory, uint32_t, 3 * obj->triangle_count);
    polygon_corner *polygon = ARENA_NEW(&obj->memory, polygon_corner, in->largest_polygon);
    if (!obj->triangles || !obj->uv_triangles || !polygon)
        return OUT_OF_MEMORY(in->problem);

    const obj_corner *corners = obj->corners.items;
    for (size_t face = 0, next = 0; face < obj->polygon_sizes.count; face++) {
        uint32_t size = obj->polygon_sizes.items[face];
        for (size_t i = 0; i < size; i++)
            memcpy(polygon[i].position, obj->positions.items + 3 * (size_t)corners[i].vertex,
                   sizeof polygon[i].position);
        triangulate(polygon, size, obj->triangles + next);
        for (uint32_t i = 0; i < 3 * (size - 2); i++, next++) {
            obj_corner c = corners[obj->triangles[next]];
            obj->triangles[next] = c.vertex;
            obj->uv_triangles[next] = c.uv;
        }
        corners += size;
    }
    return true;
}

// ---- Names -------------------------------------------------------------------------------------

static bool begin_span(parser *in, token name, char keyword)
{
    obj_file *obj = in->obj;
    obj_span span = {.name = arena_printf(&obj->memory, "%.*s", name.length, name.text),
                     .first_triangle = obj->triangle_count,
                     .keyword = keyword};
    return (span.name && ARRAY_PUSH(&obj->spans, span)) || OUT_OF_MEMORY(in->problem);
}

static void end_spans(obj_file *obj, open_spans open)
{
    for (size_t i = open.first; i < open.end; i++)
        obj->spans.items[i].end_triangle = obj->triangle_count;
}

// The format lets `g` list several names, but exporters also write one name with spaces in it.
// Both readings are kept.
static bool parse_names(parser *in, open_spans *open, bool is_list)
{
    end_spans(in->obj, *open);
    open->first = in->obj->spans.count;

    token word = next_token(in), whole = word;
    size_t words = 0;
    for (; word.length; word = next_token(in), words++) {
        whole.length = (int)(word.text - whole.text) + word.length;
        if (is_list && !begin_span(in, word, 0))
            return false;
    }
    if (words > (is_list ? 1 : 0) && !begin_span(in, whole, 'o'))
        return false;
    if (is_list && words)
        in->obj->spans.items[in->obj->spans.count - 1].keyword = 'g';
    open->end = in->obj->spans.count;
    in->obj->has_groups |= is_list && words;
    return true;
}

// ---- The file ----------------------------------------------------------------------------------

static bool parse_line(parser *in)
{
    if (starts_with(in->cursor, BYTE_ORDER_MARK)) // files that were joined have several
        in->cursor += strlen(BYTE_ORDER_MARK);
    token keyword = next_token(in);
    if (token_is(keyword, "v"))
        return parse_position(in);
    if (token_is(keyword, "vt"))
        return parse_uv(in);
    if (token_is(keyword, "f"))
        return parse_face(in);
    if (token_is(keyword, "o"))
        return parse_names(in, &in->object, false);
    if (token_is(keyword, "g"))
        return parse_names(in, &in->groups, true);
    if (token_is(keyword, "l"))
        return parse_polyline(in);

    // Other lines say nothing about cloth, but to skip a damaged vertex would shift every index.
    if (starts_with(keyword.text, NO_BREAK_SPACE) ||
        (keyword.length > 1 && strchr("vfl", keyword.text[0]) &&
         !isalpha((unsigned char)keyword.text[1])))
        return SYNTAX_ERROR(in, "cannot read '%.*s'; separate words with plain spaces or tabs",
                            QUOTED(keyword));
    return true;
}

static bool check_no_nul(const parser *in, size_t size)
{
    const char *nul = memchr(in->cursor, '\0', size);
    if (!nul)
        return true;
    size_t line = line_of_offset(in->cursor, (size_t)(nul - in->cursor));
    return BAD_INPUT_AT(in->problem, in->path, line, "%s",
                        line == 1 ? "the file is UTF-16 or binary; save it as OBJ text in UTF-8"
                                  : "a NUL byte within the text, so the file is damaged or "
                                    "binary; export the mesh again");
}

static bool parse_file(parser *in, size_t size)
{
    if (!drop_padding(in->cursor, &size, in->path, in->problem) || !check_no_nul(in, size))
        return false;
    for (; *in->cursor; next_line(in))
        if (!parse_line(in))
            return false;
    end_spans(in->obj, in->object);
    end_spans(in->obj, in->groups);

    if (!in->obj->triangle_count)
        return BAD_INPUT_AT(in->problem, in->path, 1,
                            "the file has no faces ('f' lines); export a surface as Wavefront OBJ");
    return check_indices(in, &in->vertex_use, in->obj->positions.count / 3) &&
           check_indices(in, &in->uv_use, in->obj->uvs.count / 2) && triangulate_faces(in);
}

static void drop_polygons(obj_file *obj)
{
    free(obj->corners.items);
    free(obj->polygon_sizes.items);
    memset(&obj->corners, 0, sizeof obj->corners);
    memset(&obj->polygon_sizes, 0, sizeof obj->polygon_sizes);
}

bool obj_parse(obj_file *obj, const char *path, const char *text, size_t size, problem *p)
{
    *obj = (obj_file){0};
    parser in = {.obj = obj,
                 .path = path,
                 .cursor = text,
                 .line = 1,
                 .vertex_use.element = "vertex",
                 .uv_use.element = "texture coordinate",
                 .problem = p};
    bool parsed = parse_file(&in, size);
    if (in.largest_polygon <= 3)
        drop_polygons(obj);
    if (!parsed)
        obj_free(obj);
    return parsed;
}

// To parse up to the limit takes seconds and gigabytes, so a file that is large enough to pass it
// first has its vertices counted as it streams by. Returns the line of the one too many, or 0. The
// parser still finds what this misses, such as indented lines.
static size_t line_past_vertex_limit(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || (size_t)status.st_size > MAX_FILE_SIZE ||
        (size_t)status.st_size < TELA_MAX_PARTICLES * strlen("v 0 0 0\n"))
        return 0;
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return 0;

    enum { BLOCK = 1 << 16, CARRIED = 2 }; // the start of a line may lie in two blocks
    char text[CARRIED + BLOCK] = " \n";
    size_t line = 0, vertices = 0, size;
    while (vertices <= TELA_MAX_PARTICLES && (size = fread(text + CARRIED, 1, BLOCK, stream))) {
        const char *c = text, *end = text + size;
        for (; vertices <= TELA_MAX_PARTICLES && (c = memchr(c, '\n', (size_t)(end - c))); c++) {
            line++;
            vertices += c[1] == 'v' && is_blank(c[2]);
        }
        memmove(text, end, CARRIED);
    }
    fclose(stream);
    return vertices > TELA_MAX_PARTICLES ? line : 0;
}

bool obj_read(obj_file *obj, const char *path, const char *source, problem *p)
{
    *obj = (obj_file){0};
    size_t line = line_past_vertex_limit(path);
    if (line)
        return BAD_INPUT_AT(p, path, line, TOO_MANY_VERTICES);

    byte_array text = {0};
    int error = read_file(path, MAX_FILE_SIZE, &text);
    if (error == EFBIG)
        return BAD_INPUT(p, "%s: %s is larger than the limit of 2 GiB; use a coarser mesh", source,
                         path);
    if (error)
        return reject_unreadable(source, "mesh", path, error, p);
    bool parsed = obj_parse(obj, path, text.items, text.count, p);
    free(text.items);
    return parsed;
}

void obj_free(obj_file *obj)
{
    drop_polygons(obj);
    free(obj->positions.items);
    free(obj->uvs.items);
    free(obj->segments.items);
    free(obj->lapels.items);
    free(obj->spans.items);
    arena_free(&obj->memory);
    *obj = (obj_file){0};
}
