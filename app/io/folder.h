// The folder that a run writes to: the names of its files, which of them are ours, and its lock.
#ifndef APP_IO_FOLDER_H
#define APP_IO_FOLDER_H

#include "app/io/file.h"

#define STATS_FILE "stats.csv"
#define RUN_FILE "run.json"
#define USD_FILE "scene.usda"
#define MATRIX_FILE "A.mtx"
#define RHS_FILE "b.mtx"
#define FILTER_FILE "S.mtx"
#define CHECKPOINT_FILE "checkpoint.bin"
#define OLDER_CHECKPOINT_FILE "checkpoint_older.bin"
#define USD_SAMPLES_FILE "usd_samples.bin"

typedef enum sequence { FRAME_OBJ, FRAME_PLY, FRAME_PNG, COLLIDER_OBJ } sequence;

typedef struct file_name {
    char text[32];
} file_name;

file_name sequence_file(sequence kind, uint32_t frame);

// Whether a run could give this name to a file that is not named after a cloth.
bool is_fixed_name(const char *name);

// Set `path` and zero the rest.
typedef struct output_folder {
    const char *path;
    bool is_held;
    int lock;
    byte_array named; // our files that are named after cloths, a line each
} output_folder;

typedef enum folder_hold {
    HOLD_IF_USED, // changes nothing, and so holds only a folder that has been held before
    HOLD_ALONE,   // makes the folder and its parents
    HOLD_SHARED,  // likewise, beside others who share it
} folder_hold;

// Keeps other runs out until folder_release, or until this process ends in any way.
bool folder_take(output_folder *f, folder_hold how, problem *p);
void folder_release(output_folder *f);

// Finds a finished file of an earlier run, or else leaves `name` empty.
bool folder_find_earlier(const output_folder *f, char name[NAME_MAX + 1], problem *p);

// Refuses a folder in which someone else's file has this name.
bool folder_check_name(const output_folder *f, const char *name, problem *p);

// The rest are for a folder that is held alone.

// Notes that a file named after a cloth, which is yet to be written, is ours.
bool folder_add_name(output_folder *f, const char *name, problem *p);

// It is no failure if there is no such file.
bool folder_remove(const output_folder *f, const char *name, problem *p);

// Removes the frames from `first` on.
bool folder_remove_frames(const output_folder *f, uint32_t first, problem *p);

// Removes all of our files, and no others.
bool folder_clear(output_folder *f, problem *p);

// Likewise, and then the folder too, unless something is left in it.
bool folder_discard(output_folder *f, problem *p);

// Waits until all that has been written is on the disk.
bool folder_sync(const output_folder *f, problem *p);

#endif
