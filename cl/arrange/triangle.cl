// The rows of matrices that keep one triangle.
//
// Takes from C:
//   source_t  an element

typedef triangle_parameters row_parameters;

#define fills_margins(p) true
#define margin_value(p) ((source_t)0)
#define skips_middles(p) ((p)->is_in_place)
#define source_column(p, column) (column)
#define middle_column(p, column) (column)

INLINE row_place find_row(const row_parameters *p, count_t index)
{
    const offsets at = locate(p->axes, ((walk){0, p->rows.rank, 0}), index);
    const index_t length = (index_t)p->rows.length,
                  height = (index_t)p->first_height + at.of[HEIGHT];
    const index_t low = p->slope > 0 ? -height : 0;
    const index_t high = p->slope < 0 ? height + 1 : p->slope > 0 || height >= 0 ? length : 0;
    return (row_place){at.of[TARGET], at.of[SOURCE], clamp(low, (index_t)0, length),
                       clamp(high, (index_t)0, length)};
}
