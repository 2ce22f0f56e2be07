#include "app/io/saver.h"

#include <stdlib.h>

static void *save(void *argument)
{
    saver *s = argument;
    s->written = write_file(s->folder, s->name, s->contents.items, s->contents.count, &s->problem);
    return NULL;
}

bool saver_start(saver *s, const char *folder, const char *name, byte_array *contents, problem *p)
{
    if (!saver_wait(s, p))
        return false;
    const byte_array spare = {.items = s->contents.items, .capacity = s->contents.capacity};
    s->contents = *contents;
    *contents = spare;
    s->folder = folder;
    snprintf(s->name, sizeof s->name, "%s", name);
    s->busy = pthread_create(&s->thread, NULL, save, s) == 0;
    return s->busy || OUT_OF_MEMORY(p);
}

bool saver_wait(saver *s, problem *p)
{
    if (!s->busy)
        return true;
    pthread_join(s->thread, NULL);
    s->busy = false;
    if (!s->written)
        *p = s->problem;
    return s->written;
}

bool saver_close(saver *s, problem *p)
{
    const bool written = saver_wait(s, p);
    free(s->contents.items);
    s->contents = (byte_array){0};
    return written;
}
