#include "app/cli/process.h"

#define WIN32_LEAN_AND_MEAN
#include <stdio.h>
#include <windows.h>

#include <shellapi.h>

// A command line has at most this many UTF-16 units, each of up to three bytes in UTF-8.
enum { LONGEST_COMMAND = 32768 };

void process_prepare(char **argv)
{
    DWORD mode;
    HANDLE out = GetStdHandle(STD_OUTPUT_HANDLE);
    if (GetConsoleMode(out, &mode)) // for the progress bar
        SetConsoleMode(out, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    SetConsoleOutputCP(CP_UTF8);
    setvbuf(stderr, NULL, _IONBF, 0);

    static char texts[3 * LONGEST_COMMAND];
    int count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    for (int k = 0, used = 0; k < count && argv[k]; k++) {
        argv[k] = texts + used;
        used += WideCharToMultiByte(CP_UTF8, 0, wide[k], -1, argv[k], (int)sizeof texts - used,
                                    NULL, NULL);
    }
    LocalFree((void *)wide);
}
