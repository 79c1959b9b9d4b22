// The commands, each defined beside its code. entry.c lists them.
#pragma once

#include "cli/command.h"

extern const command run_command;
extern const command devices_command;
extern const command doctor_command;
extern const command precompile_command;
extern const command cache_command;
extern const command source_command;
extern const command bench_command;
extern const command tune_command;
