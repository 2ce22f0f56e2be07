// The file is a header and then a record for each change in a case's status. Later records win.
#include "app/sweep/sweep_log.h"

#include "app/formats/csv.h"
#include "app/run/overwrite.h"
#include "app/sweep/preflight.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define LOG_FILE ".tela-sweep"
#define TABLE_FILE "sweep.csv"
#define FIRST_COLUMN "case"
#define LAST_COLUMNS ",status,error\n"
#define SIGNATURE "tela sweep"
enum { VERSION = 1 };

typedef struct log_entry {
    case_status status;
    const char *error;
} log_entry;

// ---- The file ----------------------------------------------------------------------------------

static void unpack_records(sweep_log *l, unpacker *in)
{
    for (;;) {
        l->valid_size = l->bytes.count - in->left;
        const uint32_t number = unpack_u32(in), status = unpack_u32(in);
        const char *error = unpack_text(in);
        if (in->failed || status > CASE_FAILED)
            return;
        if (number < l->plan->case_count)
            l->entries[number] = (log_entry){(case_status)status, error};
    }
}

// A header that was cut short counts as none.
static bool load(sweep_log *l, problem *p)
{
    const char *path = l->folder.path;
    free(l->bytes.items);
    l->bytes = (byte_array){0};
    l->stored_signature.count = l->valid_size = l->stored_case_count = 0;
    memset(l->entries, 0, l->plan->case_count * sizeof *l->entries);
    if (lseek(l->descriptor, 0, SEEK_SET) != 0 ||
        (errno = read_descriptor(l->descriptor, SIZE_MAX, &l->bytes)))
        return write_failed(path, p);

    unpacker in = {.next = l->bytes.items, .left = l->bytes.count};
    if (strcmp(unpack_text(&in), SIGNATURE) != 0)
        return true;
    if (unpack_u32(&in) > VERSION)
        return BAD_INPUT(p, "%s: holds a sweep of a later version of tela; go on with that one",
                         path);
    const uint32_t case_count = unpack_u32(&in);
    if (!signature_unpack(&in, &l->stored_signature))
        return OUT_OF_MEMORY(p);
    if (in.failed || case_count > MAX_CASES)
        return true;
    l->stored_case_count = case_count;
    unpack_records(l, &in);
    return true;
}

// Frees `out`.
static bool append(sweep_log *l, packer *out, problem *p)
{
    const bool appended =
        (!out->failed || OUT_OF_MEMORY(p)) &&
        ((ftruncate(l->descriptor, (off_t)l->valid_size) == 0 &&
          append_whole(l->descriptor, l->valid_size, out->bytes.items, out->bytes.count)) ||
         write_failed(l->folder.path, p));
    free(out->bytes.items);
    return appended;
}

static bool write_table(const sweep_log *l, problem *p)
{
    static const char *const status_names[] = {"pending", "done", "failed"};
    whole_file file;
    if (!whole_file_open(&file, l->folder.path, TABLE_FILE, p))
        return false;
    fputs(FIRST_COLUMN, file.stream);
    for (size_t key = 0; key < l->plan->key_count; key++)
        csv_put_next(file.stream, l->plan->keys[key].key);
    fputs(LAST_COLUMNS, file.stream);

    for (uint32_t number = 0; number < l->plan->case_count; number++) {
        const log_entry *entry = &l->entries[number];
        fputs(name_case(number).text, file.stream);
        for (size_t key = 0; key < l->plan->key_count; key++)
            csv_put_next(file.stream, plan_value(l->plan, number, key));
        csv_put_next(file.stream, status_names[entry->status]);
        csv_put_next(file.stream, entry->error ? entry->error : "");
        fputc('\n', file.stream);
    }
    return whole_file_close(&file, p);
}

// For a folder that was copied without its hidden files. 0 if the table is not one of ours.
static uint32_t count_table_rows(const sweep_log *l)
{
    char path[PATH_MAX], start[sizeof(case_name) + 2];
    problem ignored;
    byte_array text = {0};
    if (!join_path(path, l->folder.path, TABLE_FILE, &ignored) || read_file(path, INT_MAX, &text))
        return 0;
    uint32_t count = 0;
    const char *row = strstr(text.items, LAST_COLUMNS "0000,");
    if (strncmp(text.items, FIRST_COLUMN ",", strlen(FIRST_COLUMN ",")) == 0 && row &&
        !memchr(text.items, '\n', (size_t)(row - text.items)))
        for (; row && count < MAX_CASES; row = strstr(row, start))
            snprintf(start, sizeof start, "\n%s,", name_case(++count).text);
    free(text.items);
    return count;
}

// Locks the file and reads what others have written. Without O_CREAT among the flags, a missing
// file is an empty log. Call `unlock` whatever the result.
static bool lock(sweep_log *l, int flags, problem *p)
{
    char path[PATH_MAX];
    l->descriptor = -1;
    if (!join_path(path, l->folder.path, LOG_FILE, p))
        return false;
    l->descriptor = open(path, O_RDWR | O_CLOEXEC | flags, 0666);
    if (l->descriptor < 0)
        return (!flags && errno == ENOENT) || write_failed(path, p);
    return (flock(l->descriptor, LOCK_EX) == 0 || write_failed(path, p)) && load(l, p);
}

static void unlock(const sweep_log *l)
{
    if (l->descriptor >= 0)
        close(l->descriptor);
}

typedef bool log_change(sweep_log *l, const void *argument, problem *p);

// Makes the change and writes the table, all under the lock.
static bool transact(sweep_log *l, log_change *change, const void *argument, problem *p)
{
    const bool ok =
        lock(l, O_CREAT, p) && change(l, argument, p) && load(l, p) && write_table(l, p);
    unlock(l);
    return ok;
}

// ---- What a command may do ---------------------------------------------------------------------

typedef enum open_mode {
    BEGIN,
    JOIN,
    REOPEN
} open_mode; // to begin is to replace any earlier sweep

static bool refuse_earlier(const sweep_log *l, const char *what, problem *p)
{
    return BAD_INPUT(p,
                     "%s: holds an earlier %s; add --overwrite or --resume, or give -o another "
                     "folder",
                     l->folder.path, what);
}

// A task joins a sweep like its own, and its --overwrite is then for its own case alone.
static bool choose_mode(sweep_log *l, open_mode *how, problem *p)
{
    const options *o = l->options;
    const bool may_repeat = o->resume || o->overwrite;
    *how = BEGIN;
    if (!l->stored_case_count) {
        const claim_list table = {&(file_name){TABLE_FILE}, 1, 1};
        const uint32_t rows = count_table_rows(l);
        l->replaced_count = o->overwrite ? rows : 0;
        return rows ? may_repeat || refuse_earlier(l, TABLE_FILE, p)
                    : overwrite_check_claims(&l->folder, &table, p);
    }

    const signature_changes changes =
        signature_compare(&l->stored_signature, l->signature, INFINITY);
    l->replaced_count =
        o->overwrite && (*changes.text || !o->sweep.has_task) ? l->stored_case_count : 0;
    if (l->replaced_count)
        return true;
    if (!may_repeat && !o->sweep.has_task)
        return refuse_earlier(l, "sweep", p);
    if (*changes.text)
        return BAD_INPUT(p,
                         "%s: holds another sweep, as %s; undo that, or start again with "
                         "--overwrite",
                         l->folder.path, changes.text);
    *how = may_repeat ? REOPEN : JOIN;
    return may_repeat || l->entries[o->sweep.task].status == CASE_PENDING ||
           refuse_earlier(l, "run of this case", p);
}

// Without --overwrite no case loses anything that it will not write again.
static bool check_folders(const sweep_log *l, problem *p)
{
    const uint32_t earlier = l->replaced_count, planned = l->plan->case_count;
    const case_range cases = earlier ? (case_range){0, earlier > planned ? earlier : planned}
                                     : plan_range(l->plan, &l->options->sweep);
    return !l->options->overwrite || preflight_folders(l->options, l->plan, cases, p);
}

// ---- Changes -----------------------------------------------------------------------------------

static bool discard_case(const sweep_log *l, uint32_t number, problem *p)
{
    char path[PATH_MAX];
    output_folder folder = {.path = path};
    const bool discarded = join_path(path, l->folder.path, name_case(number).text, p) &&
                           folder_hold(&folder, p) &&
                           (!folder.is_held || folder_discard(&folder, p));
    folder_release(&folder);
    return discarded;
}

// The table goes first, so that it never speaks of a case that is gone.
static bool start_new(sweep_log *l, problem *p)
{
    if (l->replaced_count && !folder_remove(&l->folder, TABLE_FILE, p))
        return false;
    for (uint32_t number = 0; number < l->replaced_count; number++)
        if (!discard_case(l, number, p))
            return false;
    packer out = {0};
    pack_text(&out, SIGNATURE);
    pack_u32(&out, VERSION);
    pack_u32(&out, l->plan->case_count);
    signature_pack(&out, l->signature);
    l->valid_size = 0;
    return append(l, &out, p);
}

static void pack_record(packer *out, uint32_t number, case_status status, const char *error)
{
    pack_u32(out, number);
    pack_u32(out, status);
    pack_text(out, error);
}

// A case that is to be extended or replaced must not pass for done if this sweep is cut short.
static bool reopen_cases(sweep_log *l, problem *p)
{
    const case_range cases = plan_range(l->plan, &l->options->sweep);
    packer out = {0};
    for (uint32_t number = cases.first; number < cases.end; number++)
        if (l->entries[number].status != CASE_PENDING)
            pack_record(&out, number, CASE_PENDING, "");
    return append(l, &out, p);
}

// The folders of an earlier sweep are checked under its lock, as another task may be replacing
// them.
static bool enter(sweep_log *l, const void *unused, problem *p)
{
    (void)unused;
    open_mode how;
    if (!choose_mode(l, &how, p) || (l->stored_case_count && !check_folders(l, p)) ||
        !folder_make(&l->folder, p))
        return false;
    return how == JOIN || (how == REOPEN ? reopen_cases(l, p) : start_new(l, p));
}

static bool add_record(sweep_log *l, const void *argument, problem *p)
{
    const case_result *result = argument;
    if (!l->stored_case_count ||
        *signature_compare(&l->stored_signature, l->signature, INFINITY).text)
        return RUN_FAILED(p, "%s: another sweep has taken this one's place; give each a folder",
                          l->folder.path);
    packer out = {0};
    pack_record(&out, result->number, result->status, result->error);
    return append(l, &out, p);
}

static bool inspect(sweep_log *l, problem *p)
{
    open_mode how;
    const bool ok = lock(l, 0, p) && choose_mode(l, &how, p);
    unlock(l);
    return ok;
}

bool sweep_log_read(sweep_log *l, problem *p)
{
    l->folder =
        (output_folder){.path = l->options->output, .is_shared = l->options->sweep.has_task};
    l->entries = calloc(l->plan->case_count, sizeof *l->entries);
    if (!l->entries)
        return OUT_OF_MEMORY(p);
    if (!folder_hold(&l->folder, p))
        return false;
    const bool ok = lock(l, 0, p);
    unlock(l);
    return ok;
}

// With no log there was nothing to lock, and the table that was in the way may be that of a task
// which has just begun. Its log came first, so a second look settles it.
bool sweep_log_inspect(sweep_log *l, problem *p)
{
    return inspect(l, p) || (l->descriptor < 0 && inspect(l, p));
}

// Likewise, a folder that is in use may be that of a task which has just begun.
bool sweep_log_open(sweep_log *l, problem *p)
{
    problem later;
    const bool may_enter = l->stored_case_count ||
                           (check_folders(l, p) && folder_make(&l->folder, p)) ||
                           (inspect(l, &later) && l->stored_case_count);
    return may_enter && transact(l, enter, NULL, p);
}

bool sweep_log_record(sweep_log *l, const case_result *result, problem *p)
{
    return transact(l, add_record, result, p);
}

void sweep_log_close(sweep_log *l)
{
    folder_release(&l->folder);
    free(l->bytes.items);
    free(l->stored_signature.items);
    free(l->entries);
}
