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

int problem_report(const problem *p)
{
    fprintf(stderr, "%s\n", p->text);
    return p->exit_status;
}
