// Parses JSON with cJSON, with messages for what is not.
#pragma once

#include "app/base/problem.h"

#include <cjson/cJSON.h>

// The text is followed by a NUL; `path` is for messages. NULL on failure; else for cJSON_Delete.
cJSON *json_parse(const char *path, const char *text, size_t size, problem *p);

// NULL if the key is absent or null.
static inline const cJSON *json_child(const cJSON *object, const char *key)
{
    const cJSON *item = cJSON_IsObject(object) ? cJSON_GetObjectItem(object, key) : NULL;
    return cJSON_IsNull(item) ? NULL : item;
}

static inline bool json_is_within(const cJSON *item, double min, double max)
{
    return item && cJSON_IsNumber(item) && item->valuedouble >= min && item->valuedouble <= max;
}
