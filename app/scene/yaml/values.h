// The readers of a scene's numbers and words, for tables of fields.
#pragma once

#include "app/scene/yaml/fields.h"

// Far beyond any cloth, and small enough that products of a few such numbers fit a float.
#define LARGEST_NUMBER 1e12

extern const range positive, not_negative, zero_to_one, frame_rate;

// Each comment gives the type of the target.
reader read_number;         // double
reader read_whole;          // uint32_t
reader read_number_or_auto; // double; `auto` is 0
reader read_whole_or_auto;  // uint32_t; `auto` is 0
reader read_vector;         // double[3]
reader read_direction;      // likewise, and not zero
reader read_pair;           // double[2], from a list, or from one number for both
reader read_whole_pair;     // uint32_t[2], likewise
reader read_bool;           // bool
reader read_switch;         // tela_switch
reader read_choice;         // an enumeration
reader read_text;           // const char *, in the scene's memory
reader read_name;           // likewise, and usable as a file name
reader read_path;           // likewise, and usable from the working folder

// Counts a file among those that the scene reads, as read_path does. The path must be the scene's.
bool add_input(const entry *e, const char *path);
