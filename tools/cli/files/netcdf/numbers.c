#include "cli/files/netcdf/numbers.h"

#include <math.h>

static int read_values(const variable *v, const char *attribute, numbers *n)
{
    long long integers[MAX_NUMBERS];
    unsigned long long naturals[MAX_NUMBERS];
    double reals[MAX_NUMBERS];
    if (n->type == NC_INT64) {
        NC_TRY(nc_get_att_longlong(v->group, v->id, attribute, integers));
        for (size_t i = 0; i < n->count; i++)
            n->values[i] = exact_integer((uint64_t)integers[i], true);
    } else if (n->type == NC_UINT64) {
        NC_TRY(nc_get_att_ulonglong(v->group, v->id, attribute, naturals));
        for (size_t i = 0; i < n->count; i++)
            n->values[i] = exact_integer(naturals[i], false);
    } else {
        NC_TRY(nc_get_att_double(v->group, v->id, attribute, reals));
        for (size_t i = 0; i < n->count; i++)
            n->values[i] = exactly(reals[i]);
    }
    return NC_NOERR;
}

// netCDF-C converts no enumeration, so its integers are read as they are.
static int read_enumerated(const variable *v, const char *attribute, numbers *n)
{
    union {
        uint8_t u8[MAX_NUMBERS];
        uint16_t u16[MAX_NUMBERS];
        uint32_t u32[MAX_NUMBERS];
        uint64_t u64[MAX_NUMBERS];
    } bits;
    nc_type own;
    NC_TRY(nc_inq_vartype(v->group, v->id, &own));
    if (n->type != own || !type_from_netcdf(v->type)) return NC_EBADTYPE;
    NC_TRY(nc_get_att(v->group, v->id, attribute, &bits));
    const size_t size = v->element_size;
    for (size_t i = 0; i < n->count; i++) {
        const uint64_t narrow = size == 1 ? bits.u8[i] : size == 2 ? bits.u16[i] : bits.u32[i];
        n->values[i] = with_sign(v, type_from_netcdf(v->type),
                                 exact_integer(size == 8 ? bits.u64[i] : narrow, false));
    }
    return NC_NOERR;
}

numbers read_numbers(const variable *v, const char *attribute)
{
    numbers n = {NC_NAT};
    if (nc_inq_att(v->group, v->id, attribute, &n.type, &n.count)) return (numbers){NC_NAT};
    if (n.type == NC_CHAR || n.type == NC_STRING) n.count = 0;
    if (n.count > MAX_NUMBERS) return n;
    if ((n.type > NC_MAX_ATOMIC_TYPE ? read_enumerated : read_values)(v, attribute, &n))
        n.count = 0;
    return n;
}

static bool holds_all(nc_type type, const numbers *n)
{
    if (!type_from_netcdf(type) || n->count > MAX_NUMBERS) return false;
    for (size_t i = 0; i < n->count; i++)
        if (!type_holds(type_from_netcdf(type), n->values[i])) return false;
    return true;
}

numbers read_comparable(const variable *v, const char *attribute)
{
    numbers n = read_numbers(v, attribute);
    if (!holds_all(v->type, &n)) n.count = 0;
    return n;
}

exact_real with_sign(const variable *v, ndcl_type type, exact_real value)
{
    if (!is_integer(type) || type_holds(type, value)) return value;
    if (v->element_size == 8 && (type_holds(NDCL_I64, value) || type_holds(NDCL_U64, value)))
        return exact_integer(integer_bits(value), !is_unsigned(type));
    return exactly(value.nearest - copysign(ldexp(1, 8 * (int)v->element_size), value.nearest));
}

int put_numbers(variable_id to, const char *attribute, nc_type type, const numbers *n)
{
    if (!n->count || !holds_all(type, n)) return NC_NOERR;
    const ndcl_type element = type_from_netcdf(type);
    uint64_t elements[MAX_NUMBERS];
    for (size_t i = 0; i < n->count; i++)
        store_number(element, n->values[i], (char *)elements + i * ndcl_type_size(element));
    return nc_put_att(to.group, to.id, attribute, type, n->count, elements);
}

exact_real default_fill(nc_type type)
{
    if (type == NC_INT64) return exact_integer((uint64_t)NC_FILL_INT64, true);
    if (type == NC_UINT64) return exact_integer(NC_FILL_UINT64, false);
    static const double fills[NC_MAX_ATOMIC_TYPE + 1] = {
        [NC_BYTE] = NC_FILL_BYTE,     [NC_UBYTE] = NC_FILL_UBYTE,   [NC_SHORT] = NC_FILL_SHORT,
        [NC_USHORT] = NC_FILL_USHORT, [NC_INT] = NC_FILL_INT,       [NC_UINT] = NC_FILL_UINT,
        [NC_FLOAT] = NC_FILL_FLOAT,   [NC_DOUBLE] = NC_FILL_DOUBLE,
    };
    return exactly(fills[type]);
}
