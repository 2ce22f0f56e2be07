#include "app/problem.h"

#include <stdarg.h>
#include <stdio.h>

void problem_set(problem *p, int exit_status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(p->text, sizeof p->text, format, arguments);
    va_end(arguments);
    p->exit_status = exit_status;
}

void problem_set_at(problem *p, const char *file, size_t line, const char *format, ...)
{
    char cause[sizeof p->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (line)
        problem_set(p, EXIT_BAD_INPUT, "%s:%zu: %s", file, line, cause);
    else
        problem_set(p, EXIT_BAD_INPUT, "%.200s: %s", file, cause);
}

int problem_report(const problem *p)
{
    fprintf(stderr, "%s\n", p->text);
    return p->exit_status;
}
