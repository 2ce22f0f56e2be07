#include "app/output/file_names.h"

#include <string.h>

static const struct {
    const char *stem, *extension;
} series_names[] = {
    [FRAME_OBJ] = {"frame", "obj"},
    [FRAME_PLY] = {"frame", "ply"},
    [FRAME_PNG] = {"frame", "png"},
    [COLLIDER_OBJ] = {"collider", "obj"},
    [KEPT_CHECKPOINT] = {"checkpoint", "bin"},
    [LEAD_OBJ] = {"lead", "obj"},
    [LEAD_PLY] = {"lead", "ply"},
    [LEAD_PNG] = {"lead", "png"},
};

file_name frame_file(frame_series series, uint32_t frame)
{
    file_name name;
    snprintf(name.text, sizeof name.text, "%s_%05u.%s", series_names[series].stem, frame,
             series_names[series].extension);
    return name;
}

static file_name with_ending(const char *stem, const char *ending)
{
    file_name name;
    snprintf(name.text, sizeof name.text, "%s%s", stem, ending);
    return name;
}

file_name cache_file(const char *cloth)
{
    return with_ending(cloth, ".pc2");
}

file_name cache_mesh_file(const char *cloth)
{
    return with_ending(cloth, ".obj");
}

file_identity identify_file(const char *name)
{
    file_identity id = {.first = with_ending(name, "")};
    char *suffix = strrchr(id.first.text, '.');
    id.is_partial = suffix && strcmp(suffix, PARTIAL_SUFFIX) == 0;
    if (id.is_partial)
        *suffix = '\0';

    // Letter for letter, so that frame_1.obj is no frame.
    id.frame = (uint32_t)strtoul(name + strcspn(name, "0123456789"), NULL, 10);
    for (frame_series series = 0; series < COUNT_OF(series_names) && !id.is_frame; series++) {
        id.is_frame = strcmp(id.first.text, frame_file(series, id.frame).text) == 0;
        id.is_lead = id.is_frame && series >= LEAD_OBJ;
        if (id.is_frame)
            id.first = frame_file(series, 0);
    }
    return id;
}
