#include "app/formats/number_list.h"

#include "app/base/text_end.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define LINE_ENDS "\r\n\x1a"

// A spreadsheet may quote it, and leave empty columns after it.
static bool parse_line(double_array *numbers, const char *text, const char *path, size_t line,
                       problem *p)
{
    text += strspn(text, " \t\"");
    if (strchr("#" LINE_ENDS, text[strspn(text, ",; \t\"")]))
        return true;
    char *end;
    const double number = strtod(text, &end);
    if (*end == ',' && isdigit((unsigned char)end[1]))
        return BAD_INPUT_AT(
            p, path, line,
            "a decimal comma, or two numbers; write one number a line, with a point");
    if (end == text || isspace((unsigned char)*text) || !isfinite(number) ||
        !strchr("#" LINE_ENDS, end[strspn(end, ",; \t\"")]))
        return BAD_INPUT_AT(
            p, path, line,
            "this is not one finite number; write one a line, and begin any comment with #");
    return ARRAY_PUSH(numbers, number) || OUT_OF_MEMORY(p);
}

bool number_list_parse(double_array *numbers, const char *path, const char *text, size_t size,
                       problem *p)
{
    *numbers = (double_array){0};
    if (!drop_padding(text, &size, path, p))
        return false;
    if (memchr(text, '\0', size))
        return BAD_INPUT_AT(p, path, 1, "the file is UTF-16 or binary; save it as text in UTF-8");
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    for (size_t line = 1; *text; line++) {
        if (!parse_line(numbers, text, path, line, p))
            return false;
        text += strcspn(text, LINE_ENDS);
        text += text[0] == '\r' && text[1] == '\n' ? 2 : *text != '\0';
    }
    return true;
}
