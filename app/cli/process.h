// What the program asks of the system before it starts.
#pragma once

// Returns the arguments, in UTF-8 on Windows.
char **process_prepare(char **argv);
