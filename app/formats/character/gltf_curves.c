#include "app/formats/character/gltf_curves.h"

#include "app/base/file.h"
#include "app/formats/character/character.h"

#include <cjson/cJSON.h>
#include <string.h>

enum { GLB_HEADERS = 20 }; // bytes before the JSON

static const cJSON *item_of(const cJSON *root, const char *list, int index)
{
    return cJSON_GetArrayItem(cJSON_GetObjectItem(root, list), index);
}

// Exporters write a constant as two steps.
static bool is_curve(const cJSON *root, const cJSON *sampler)
{
    const char *kind = cJSON_GetStringValue(cJSON_GetObjectItem(sampler, "interpolation"));
    const cJSON *input = cJSON_GetObjectItem(sampler, "input");
    const cJSON *times = item_of(root, "accessors", input ? input->valueint : -1);
    return kind && (strcmp(kind, "CUBICSPLINE") == 0 ||
                    (strcmp(kind, "STEP") == 0 &&
                     cJSON_GetNumberValue(cJSON_GetObjectItem(times, "count")) > 2));
}

bool gltf_has_curves(const char *path, unsigned animation)
{
    byte_array bytes = {0};
    cJSON *root = NULL;
    if (!read_file(path, CHARACTER_MAX_BYTES, &bytes) && bytes.count > GLB_HEADERS) {
        const size_t start = memcmp(bytes.items, "glTF", 4) == 0 ? GLB_HEADERS : 0;
        root = cJSON_ParseWithLength(bytes.items + start, bytes.count - start);
    }
    bool found = false;
    const cJSON *sampler;
    cJSON_ArrayForEach (
        sampler, cJSON_GetObjectItem(item_of(root, "animations", (int)animation), "samplers"))
        found |= is_curve(root, sampler);
    cJSON_Delete(root);
    free(bytes.items);
    return found;
}
