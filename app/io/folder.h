// The folder that a run writes to: its lock, and which of its files are ours. A run claims its
// names before it writes, and no file of another name is ever replaced or removed.
#ifndef APP_IO_FOLDER_H
#define APP_IO_FOLDER_H

#include "app/io/file_names.h"

// The name of frame 0 stands for its whole series.
typedef ARRAY(file_name) claim_list;

// Set `path` and zero the rest.
typedef struct output_folder {
    const char *path;
    bool is_held;
    int lock;
    byte_array claimed;    // names, a line each
    bool has_unlisted_run; // whose list is missing, or has only the cloths' files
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
bool folder_find_earlier(const output_folder *f, file_name *name, problem *p);

// Refuses a folder in which someone else's file has one of these names.
bool folder_check_claims(const output_folder *f, const claim_list *claims, problem *p);

// Whether a path, however it is spelt, leads to one of our files.
bool folder_owns(const output_folder *f, const char *path);

// The rest are for a folder that is held alone.

// Notes that the files of these names, which may be yet to be written, are ours.
bool folder_claim(output_folder *f, const claim_list *claims, problem *p);

// It is no failure if there is no such file.
bool folder_remove(const output_folder *f, const char *name, problem *p);

// Removes our frames from `first` on.
bool folder_remove_frames(const output_folder *f, uint32_t first, problem *p);

// Removes all of our files, and no others.
bool folder_clear(output_folder *f, problem *p);

// Likewise, and then the folder too, unless something is left in it.
bool folder_discard(output_folder *f, problem *p);

// Waits until all that has been written is on the disk.
bool folder_sync(const output_folder *f, problem *p);

#endif
