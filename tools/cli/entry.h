// The one function that the module of commands exports. It stands for main.
#pragma once

typedef int command_entry(int argc, char **argv);

__attribute__((visibility("default"))) command_entry ndcl_run_command;
