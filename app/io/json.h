// JSON strings.
#ifndef APP_IO_JSON_H
#define APP_IO_JSON_H

#include <stdio.h>

// Quoted and escaped; NULL is written as null.
void json_put_string(FILE *out, const char *text);

#endif
