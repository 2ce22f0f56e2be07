// An error as text.
#pragma once

#include <stdbool.h>

// Why something cannot be done, in one line. Empty if it can.
typedef struct error_text {
    char text[240];
} error_text;

#ifndef ON_DEVICE
// Keeps the first reason given, since later ones follow from it. Always false.
bool set_error(error_text *why, const char *format, ...) __attribute__((format(printf, 2, 3)));
#endif
