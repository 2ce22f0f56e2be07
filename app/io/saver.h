// Writes one file after another on a thread. The system takes longer to accept a frame than we
// take to format it, so that overlaps the next frame.
#ifndef APP_IO_SAVER_H
#define APP_IO_SAVER_H

#include "app/io/file.h"

#include <pthread.h>

// A zeroed saver is ready.
typedef struct saver {
    pthread_t thread;
    bool busy; // the rest then belongs to `thread`
    byte_array contents;
    const char *folder;
    char name[NAME_MAX + 1];
    bool written;
    problem problem;
} saver;

// Takes the contents, and leaves an empty array in their place. If the file cannot be written, the
// next call says so.
bool saver_start(saver *s, const char *folder, const char *name, byte_array *contents, problem *p);

bool saver_wait(saver *s, problem *p);

// Waits, and frees.
bool saver_close(saver *s, problem *p);

#endif
