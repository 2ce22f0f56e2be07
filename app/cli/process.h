// What the program asks of the system before it starts.
#pragma once

// On Windows it also puts the arguments into UTF-8.
void process_prepare(char **argv);
