// What the body sees for one element: parameter n is the member ndcl_n.
//
// Takes from C:
//   EACH_PARAMETER  applies a macro to each parameter's number
// From declared/argument.cl:
//   OWN(type)       what the body sees for the parameter
// From declared/arguments.cl:
//   OWN_OF          names something of parameter n

#define DECLARE_VALUE(n) OWN_OF(n, type) ndcl_##n;

typedef struct {
    EACH_PARAMETER(DECLARE_VALUE)
} ndcl_values;
