// Runs the real program in the test's sandbox.
#ifndef TESTS_CLI_PROGRAM_H
#define TESTS_CLI_PROGRAM_H

#include "tests/app/sandbox.h"

typedef struct outcome {
    int status; // -1 if a signal ended it
    const char *out, *err;
} outcome;

// Runs a line of sh in which `tela` is the program under test.
outcome shell(const char *command);

// Fails, showing stderr, unless the command exits with `status`.
#define expect(status, command) check_status(status, command, __FILE__, __LINE__)
outcome check_status(int status, const char *command, const char *file, int line);

#endif
