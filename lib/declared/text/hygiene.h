// Keeping our own names out of the way of a user's text, which follows ours in one program.
#pragma once

#include <stdio.h>

// Writes `ours` so that none of its macros, types, functions and constants means anything to the
// text after it, except those that begin with ndcl_. Each hidden text of a program has its own tag.
void write_hidden(FILE *out, const char *ours, const char *tag);
