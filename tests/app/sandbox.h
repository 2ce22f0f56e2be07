// A temporary working folder for tests that read and write files.
#ifndef TESTS_APP_SANDBOX_H
#define TESTS_APP_SANDBOX_H

#include "tests/support/check.h"

#include <stdbool.h>

// Lists a test that runs in an empty folder of its own.
#define SANDBOXED(test) cmocka_unit_test_setup_teardown(test, sandbox_enter, sandbox_leave)

int sandbox_enter(void **state);
int sandbox_leave(void **state);

void save_text(const char *path, const char *text);

// The text lasts until the test ends.
const char *load_text(const char *path);

bool exists(const char *path);

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

#endif
