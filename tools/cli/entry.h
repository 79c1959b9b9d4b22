// The one function that the module of commands exports. It stands for main.
#pragma once

#include <ndcl.h>

typedef int command_entry(int argc, char **argv);

NDCL_API command_entry ndcl_run_command;
