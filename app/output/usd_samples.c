#include "app/output/usd_samples.h"

#include "app/formats/number.h"

#include <errno.h>
#include <math.h>

// These numbers are stored, so new ones go at the end.
typedef enum attribute {
    EXTENT,
    POINTS,
    FACE_SIZES,
    FACES,
    UVS,
    UV_FACES,
    TRANSFORM,
    VELOCITIES
} attribute;

static const struct {
    const char *declaration;
    uint32_t floats; // in an item; 0 for one integer
    const char *brackets;
    const char *metadata;
} attributes[] = {
    [EXTENT] = {"float3[] extent", 3, "[]", ""},
    [POINTS] = {"point3f[] points", 3, "[]", ""},
    [FACE_SIZES] = {"int[] faceVertexCounts", 0, "[]", ""},
    [FACES] = {"int[] faceVertexIndices", 0, "[]", ""},
    [UVS] = {"texCoord2f[] primvars:st", 2, "[]", " (interpolation = \"faceVarying\")"},
    [UV_FACES] = {"int[] primvars:st:indices", 0, "[]", ""},
    [TRANSFORM] = {"matrix4d xformOp:transform", 4, "()", ""},
    [VELOCITIES] = {"vector3f[] velocities", 3, "[]", ""},
};

// In the file, the first four of these and then the items, all in words of 32 bits.
typedef struct usd_sample {
    uint32_t prim, attribute, frame, items;
    off_t offset; // of the items
} usd_sample;

enum { WORD = 4, HEADER_SIZE = 4 * WORD };

static size_t size_of_items(const usd_sample *sample)
{
    const size_t floats = attributes[sample->attribute].floats;
    return (size_t)sample->items * WORD * (floats ? floats : 1);
}

// ---- Packing -----------------------------------------------------------------------------------

static void begin_sample(packer *out, uint32_t prim, attribute a, uint32_t frame, uint32_t items)
{
    pack_u32(out, prim);
    pack_u32(out, a);
    pack_u32(out, frame);
    pack_u32(out, items);
}

void usd_pack_points(packer *out, uint32_t prim, uint32_t frame, const polygon_mesh *mesh,
                     double scale)
{
    const size_t count = 3 * (size_t)mesh->vertex_count;
    double extent[6] = {INFINITY, INFINITY, INFINITY, -INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        extent[i % 3] = fmin(extent[i % 3], mesh->positions[i]);
        extent[3 + i % 3] = fmax(extent[3 + i % 3], mesh->positions[i]);
    }
    begin_sample(out, prim, EXTENT, frame, 2);
    pack_scaled(out, extent, 6, scale);
    begin_sample(out, prim, POINTS, frame, mesh->vertex_count);
    pack_scaled(out, mesh->positions, count, scale);
}

void usd_pack_velocities(packer *out, uint32_t prim, uint32_t frame, const double *velocities,
                         uint32_t count, double scale)
{
    begin_sample(out, prim, VELOCITIES, frame, count);
    pack_scaled(out, velocities, 3 * (size_t)count, scale);
}

// USD gives every corner a UV, so those without share a last one at the origin.
static void pack_uvs(packer *out, uint32_t prim, uint32_t frame, const polygon_mesh *mesh)
{
    const uint32_t corners = mesh->corner_count;
    bool any_without = false;
    begin_sample(out, prim, UV_FACES, frame, corners);
    for (uint32_t i = 0; i < corners; i++) {
        const bool without = mesh->uv_corners[i] == TELA_NO_UV;
        pack_u32(out, without ? mesh->uv_count : mesh->uv_corners[i]);
        any_without |= without;
    }
    begin_sample(out, prim, UVS, frame, mesh->uv_count + any_without);
    pack_scaled(out, mesh->uvs, 2 * (size_t)mesh->uv_count, 1);
    if (any_without)
        pack_scaled(out, (const double[]){0, 0}, 2, 1);
}

void usd_pack_topology(packer *out, uint32_t prim, uint32_t frame, const polygon_mesh *mesh)
{
    begin_sample(out, prim, FACE_SIZES, frame, mesh->face_count);
    for (uint32_t i = 0; i < mesh->face_count; i++)
        pack_u32(out, polygon_size(mesh, i));
    begin_sample(out, prim, FACES, frame, mesh->corner_count);
    for (uint32_t i = 0; i < mesh->corner_count; i++)
        pack_u32(out, mesh->corners[i]);
    if (mesh->uv_corners)
        pack_uvs(out, prim, frame, mesh);
}

// USD's points are rows, so its matrices are the transposes of ours.
void usd_pack_transform(packer *out, uint32_t prim, uint32_t frame, const double matrix[12])
{
    begin_sample(out, prim, TRANSFORM, frame, 4);
    for (size_t k = 0; k < 4; k++)
        pack_scaled(out, (const double[]){matrix[k], matrix[4 + k], matrix[8 + k], k == 3}, 4, 1);
}

// ---- Sorting -----------------------------------------------------------------------------------

static int compare_samples(const void *first, const void *second)
{
    const usd_sample *a = first, *b = second;
    if (a->prim != b->prim)
        return a->prim < b->prim ? -1 : 1;
    if (a->attribute != b->attribute)
        return a->attribute < b->attribute ? -1 : 1;
    return (a->frame > b->frame) - (a->frame < b->frame);
}

int usd_samples_open(usd_samples *s, const char *path)
{
    s->stream = fopen(path, "rb");
    if (!s->stream)
        return errno;
    for (char header[HEADER_SIZE]; fread(header, sizeof header, 1, s->stream) == 1;) {
        unpacker in = {.next = header, .left = sizeof header};
        usd_sample sample = {.offset = ftello(s->stream)};
        sample.prim = unpack_u32(&in);
        sample.attribute = unpack_u32(&in);
        sample.frame = unpack_u32(&in);
        sample.items = unpack_u32(&in);
        if (sample.attribute >= COUNT_OF(attributes) ||
            fseeko(s->stream, (off_t)size_of_items(&sample), SEEK_CUR) != 0)
            return EIO;
        if (!ARRAY_PUSH(&s->index, sample))
            return ENOMEM;
        if (sample.frame != USD_ALWAYS)
            s->last_frame = sample.frame;
    }
    if (ferror(s->stream) || !s->index.count)
        return EIO;
    qsort(s->index.items, s->index.count, sizeof *s->index.items, compare_samples);
    return 0;
}

void usd_samples_close(usd_samples *s)
{
    if (s->stream)
        fclose(s->stream);
    free(s->index.items);
    free(s->values.items);
    *s = (usd_samples){0};
}

// ---- Printing ----------------------------------------------------------------------------------

static char *format_item(char *out, unpacker *in, uint32_t floats)
{
    if (!floats)
        return format_integer(out, unpack_u32(in));
    for (uint32_t k = 0; k < floats; k++) {
        *out++ = k ? ',' : '(';
        out = format_float(out, unpack_float(in));
    }
    *out++ = ')';
    return out;
}

static int print_value(usd_samples *s, const usd_sample *sample, FILE *out)
{
    const size_t size = size_of_items(sample);
    if (!ARRAY_RESERVE(&s->values, size))
        return ENOMEM;
    if (fseeko(s->stream, sample->offset, SEEK_SET) != 0 ||
        fread(s->values.items, 1, size, s->stream) != size)
        return EIO;

    unpacker in = {.next = s->values.items, .left = size};
    fputc(attributes[sample->attribute].brackets[0], out);
    for (uint32_t i = 0; i < sample->items; i++) {
        char text[5 * NUMBER_ROOM] = ",";
        char *end = format_item(text + (i > 0), &in, attributes[sample->attribute].floats);
        fwrite(text, 1, (size_t)(end - text), out);
    }
    fputc(attributes[sample->attribute].brackets[1], out);
    return 0;
}

static bool is_next(const usd_samples *s, uint32_t prim)
{
    return s->next < s->index.count && s->index.items[s->next].prim == prim;
}

static int print_attribute(usd_samples *s, FILE *out)
{
    const usd_sample *first = &s->index.items[s->next];
    const char *declaration = attributes[first->attribute].declaration;
    const char *metadata = attributes[first->attribute].metadata;
    int error = 0;
    if (first->frame == USD_ALWAYS) {
        fprintf(out, USD_INDENT "%s = ", declaration);
        error = print_value(s, &s->index.items[s->next++], out);
        fprintf(out, "%s\n", metadata);
        return error;
    }

    if (*metadata)
        fprintf(out, USD_INDENT "%s%s\n", declaration, metadata);
    fprintf(out, USD_INDENT "%s.timeSamples = {\n", declaration);
    for (uint32_t frame = 0;
         !error && is_next(s, first->prim) && s->index.items[s->next].attribute == first->attribute;
         frame++) {
        const usd_sample *sample = &s->index.items[s->next++];
        // A run that an earlier version began has frames without velocities, in which USD would
        // hold those of another frame. A block lasts until the next sample.
        if (frame < sample->frame)
            fprintf(out, USD_INDENT "    %u: None,\n", frame);
        frame = sample->frame;
        fprintf(out, USD_INDENT "    %u: ", frame);
        error = print_value(s, sample, out);
        fputs(",\n", out);
    }
    fputs(USD_INDENT "}\n", out);
    return error;
}

int usd_samples_print(usd_samples *s, uint32_t prim, FILE *out)
{
    int error = 0;
    while (!error && is_next(s, prim))
        error = print_attribute(s, out);
    return error;
}
