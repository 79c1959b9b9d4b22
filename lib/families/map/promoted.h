// Inputs that a built-in map converts as it reads them.
#pragma once

#include "declared/binding/arguments.h"

// Whether parameter `n` can be given an array of type `from`, to be taken as one of type `to`.
bool reads_as(signature id, int n, int from, int to);

// Tells the kernel the type of each input that is not the parameter's. The list is bound.
void describe_promoted(argument_list *list);

// Writes nothing for a program that has no such inputs.
void write_promoted(FILE *out, signature id, const device_traits *traits);
