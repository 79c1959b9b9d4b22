// What the random cases of a property test have reached. Only a run of every case is held to these.
#pragma once

#include "program/launch.h"

void note_plan(const launch_plan *plan, const device_traits *traits);

// Each kernel, in each program of the family that was noted: both shapes, at every element width.
void expect_every_kernel_reached(const program_family *family);

void expect_strategy_reached(kernel_shape shape, const char *name);

// Each way in which a CPU's copy brings a box to its stage.
void expect_every_gathering_reached(void);
