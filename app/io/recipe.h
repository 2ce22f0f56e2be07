// The scene's keys and the options that decide what a run writes, kept so that a later command can
// tell whether it asks for the same.
#ifndef APP_IO_RECIPE_H
#define APP_IO_RECIPE_H

#include "app/io/bytes.h"

typedef struct recipe_item {
    const char *key, *value;
} recipe_item;

// The texts belong to someone else; free() the items.
typedef ARRAY(recipe_item) recipe;

void recipe_pack(packer *out, const recipe *r);

// False if there is no memory.
bool recipe_unpack(unpacker *in, recipe *r);

// "KEY was A and is now B, ...", or "" if the two agree.
typedef struct recipe_changes {
    char text[1200];
} recipe_changes;

recipe_changes recipe_compare(const recipe *then, const recipe *now);

#endif
