// Timing two contestants against each other.
#pragma once

#include "tune/arena.h"
#include "tune/journal.h"

// The challenger must win twice, since among many candidates one would win once by chance.
exit_status challenge(const arena *place, const contestant *holder, const contestant *challenger,
                      bool *wins);

// Adds a row of the final table for each probe.
exit_status tabulate(const arena *place, const contestant *before, const contestant *after,
                     journal *notes);

void print_table(const journal *notes);
