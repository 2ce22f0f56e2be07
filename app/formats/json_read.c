#include "app/formats/json_read.h"

#include "app/base/text_end.h"

#include <string.h>

cJSON *json_parse(const char *path, const char *text, size_t size, problem *p)
{
    if (!drop_padding(text, &size, path, p))
        return NULL;
    if (memchr(text, '\0', size)) {
        (void)BAD_INPUT(p, "%.1000s: this is UTF-16, or is not text; save it as UTF-8", path);
        return NULL;
    }
    const char *end = text;
    cJSON *root = cJSON_ParseWithLengthOpts(text, size, &end, false);
    const size_t used = (size_t)(end - text) + (root ? strspn(end, " \t\r\n") : 0);
    if (root && used >= size)
        return root;
    cJSON_Delete(root);
    (void)BAD_INPUT_AT(p, path, line_of_offset(text, used),
                       "the JSON is not valid here, or is cut short; export the file again");
    return NULL;
}
