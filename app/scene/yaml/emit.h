// Writes a document as YAML, with its aliases and merges expanded.
#pragma once

#include "app/scene/yaml/document.h"

#include <stdio.h>

// The text to write for a scalar value.
typedef const char *scalar_text(const node *scalar, const void *context);

// False if a text is not UTF-8, there is no memory, or the stream fails.
bool document_emit(FILE *out, const node *root, scalar_text *text_of, const void *context);
