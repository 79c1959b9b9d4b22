// Turning a trace into a chain. Values are numbered from the outputs backwards, so the order of
// independent calls makes no difference, and steps that compute the same become one statement.
#pragma once

#include "scope/trace.h"

// `leaves` gets the term of each parameter that is an input or an index.
void number_trace(const trace *found, chain *written, const term *leaves[MAX_PARAMETERS]);
