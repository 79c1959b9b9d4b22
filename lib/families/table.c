#include "families/table.h"

#define LIST_FAMILY(name) &name##_family,

const program_family *const all_families[] = {EACH_FAMILY(LIST_FAMILY) NULL};
