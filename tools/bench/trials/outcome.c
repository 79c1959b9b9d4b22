#include "bench/trials/outcome.h"

#include "bench/algorithms/typed.h"
#include "bench/page.h"
#include "bench/trials/inputs.h"

static void print_lengths(const ndcl_array *array)
{
    for (int axis = 0; axis < array->rank; axis++)
        printf("%s%" PRId64, axis ? "," : "", array->shape[axis]);
}

static void print_inputs_as_json(const trial *t)
{
    printf(", \"inputs\": [");
    for (int i = 0; i < t->inputs; i++) {
        const recipe *how = &t->recipe[i];
        printf("%s{\"type\": \"%s\", \"pattern\": \"%s\", \"shape\": [", i ? ", " : "",
               ndcl_type_name((ndcl_type)t->input[i].type), pattern_name(how->pattern));
        print_lengths(&t->input[i]);
        putchar(']');
        if (how->below) printf(", \"below\": %" PRId64, how->below);
        if (how->density > 0) print_json_number(stdout, "density", how->density);
        putchar('}');
    }
    putchar(']');
}

void print_outcome(const trial *t, const outcome *measured, bool as_json)
{
    const double gbps = measured->gbps, share = gbps / measured->copy_gbps;
    const double ratio = measured->random_ms > 0 ? measured->ms / measured->random_ms : 0;
    note_figure(t->name, measured->ms, share);
    if (as_json) {
        printf("{\"name\": \"%s\", \"algorithm\": \"%s\"", t->name, measured->algorithm);
        print_json_number(stdout, "ms", measured->ms);
        print_json_number(stdout, "gbps", gbps);
        print_json_number(stdout, "share", share);
        print_json_number(stdout, "copy_gbps", measured->copy_gbps);
        if (ratio > 0) print_json_number(stdout, "ratio", ratio);
        printf(", \"device\": ");
        print_json_string(stdout, measured->device);
        printf(", \"bytes\": %" PRId64 ", \"axis\": %d", bytes_moved(t), t->axis);
        print_inputs_as_json(t);
        putchar('}');
    } else {
        printf("%-22s %9.4f %8.1f %6.3f ", t->name, measured->ms, gbps, share);
        for (int i = 0; i < t->inputs; i++) {
            printf(" %s shape=", ndcl_type_name((ndcl_type)t->input[i].type));
            print_lengths(&t->input[i]);
        }
        if (t->result[0].kind == NDCL_KIND_DEVICE && t->typed) {
            printf(" %s=", t->typed->function ? ndcl_function_name(t->typed->function)
                                              : ndcl_reduction_name(t->typed->reduction));
            print_lengths(&t->result[0]);
        }
        if (ratio > 0) printf(" ratio=%.2f", ratio);
    }
    putchar('\n');
    fflush(stdout);
}
