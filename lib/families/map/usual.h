// Choosing the values for which a map's kernel has copies of its body, as cl/map/usual.cl says.
#pragma once

#include "families/map/family.h"

void write_usual_values(FILE *out, signature id, int kernel, const device_traits *traits);

// Goes just before the body. PoCL unrolls only the loops that ask for it.
void write_loop_hint(FILE *out, signature id, const device_traits *traits);
