// What each fuzz target defines. It may write files in the working directory.
#pragma once

#include "base/os.h"

#include <stdio.h>
#include <stdlib.h>

// Feeds the bytes to a reader, checks what it made of them, and tells whether it accepted them.
bool try_input(blob bytes);

// Inputs that the reader accepts, from which mutations start. An empty one ends the list.
extern const blob samples[];

// clang-format off
#define SAMPLE(text) {(char *)(text), sizeof(text) - 1}
// clang-format on

// Aborts, which is what a fuzzer looks for.
#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "%s:%d: not %s\n", __FILE__, __LINE__, #condition), abort()))

// Makes the file "input". Renaming over the last one would wait for the disk.
static inline void write_input(blob bytes)
{
    os_remove("input");
    REQUIRE(!os_replace_file("input", bytes));
}

static inline blob pick_sample(uint64_t chance)
{
    uint64_t count = 1;
    while (samples[count].data)
        count++;
    return samples[chance % count];
}
