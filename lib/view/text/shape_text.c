#include "view/text/shape_text.h"

#include <inttypes.h>
#include <stdio.h>

shape_text format_shape(int64_t rank, const int64_t *lengths)
{
    shape_text out = {"("};
    size_t used = 1;
    for (int axis = 0; axis < rank; axis++) {
        used += (size_t)snprintf(out.text + used, sizeof out.text - used, "%s%" PRId64,
                                 axis ? ", " : "", lengths[axis]);
    }
    snprintf(out.text + used, sizeof out.text - used, rank == 1 ? ",)" : ")");
    return out;
}
