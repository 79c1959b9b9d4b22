#include "scope/trace.h"

#include "base/integers.h"
#include "view/compose.h"

#include <limits.h>
#include <string.h>

// Axes of length 1 count too, so that a tiny array is told from its flip as a large one is.
static bool is_whole_view(const ndcl_array *view, const ndcl_shape *shape)
{
    if (view->offset || !has_shape(view, shape)) return false;
    int64_t stride = 1;
    for (int axis = view->rank - 1; axis >= 0; stride *= larger(view->shape[axis--], 1)) {
        if (view->strides[axis] != stride) return false;
    }
    return true;
}

// Broadcasting needs no route: what lines up with a promise lines up with its reader too.
static int extend_route(trace *found, int outer, const ndcl_array *view, const ndcl_shape *base)
{
    if (is_whole_view(view, base)) return outer;
    for (int known = 1; known < found->route_count; known++) {
        const route *other = &found->routes[known];
        if (other->outer == outer && same_shape(other->base, base) &&
            same_layout(other->view, view))
            return known;
    }
    found->routes[found->route_count] = (route){view, base, outer};
    return found->route_count++;
}

// Whether it sees where its element lies, by an index or by an array with "...".
static bool sees_place(const signature *id)
{
    for (int n = 0; n < count_parameters(id); n++) {
        if (parameter_at(id, n)->is_mapped && !is_plain(parameter_at(id, n))) return true;
    }
    return false;
}

static const char *find_obstacle(const trace *found, const term *read)
{
    const held_call *maker = read->maker;
    const ndcl_array *view = &read->source->view;
    const int type = maker->arguments[output_of(read->source->memory)].result_type;
    if (maker->reduces) return "a reduction ends a chain";
    if (read->declared->whole_axes) return "a kernel indexes it as a whole array";
    if (element_width(view) != describe_type(type)->width) return "it is read as another type";
    if (sees_place(&maker->program) && (read->route || !is_whole_view(view, &maker->shape) ||
                                        !same_shape(&maker->shape, &found->shape)))
        return "its kernel uses indices, and it is read through a view";
    return NULL;
}

static bool is_fusable(const term *read)
{
    return read->maker && !read->obstacle;
}

static bool is_same_term(const term *a, const term *b)
{
    if (!a->source || !b->source)
        return !a->source && !b->source && a->declared->index_axis == b->declared->index_axis;
    // Equal scalars stay apart, or their values would choose the program.
    if (!a->source->memory) return a->source == b->source;
    if (a->source->memory != b->source->memory || a->route != b->route ||
        is_fusable(a) != is_fusable(b))
        return false;
    if (is_fusable(a)) return true;
    if (a->declared->whole_axes || b->declared->whole_axes) return a->source == b->source;
    return same_layout(&a->source->view, &b->source->view);
}

static int add_term(trace *found, term added)
{
    for (int known = 0; known < found->term_count; known++) {
        if (is_same_term(&found->terms[known], &added)) return known;
    }
    added.born = found->step_count;
    added.replaced = INT_MAX;
    added.step = -1;
    found->terms[found->term_count] = added;
    return found->term_count++;
}

static int add_input(trace *found, const traced_step *reader, int n)
{
    const held_call *call = reader->call;
    term read = {.declared = parameter_at(&call->program, n)};
    if (n >= call->count) return add_term(found, read);

    read.source = &call->arguments[n].input;
    read.type = read.source->memory || !call->program.kernel ? read.source->view.type
                                                             : parameter_type(call->program, n);
    if (!read.source->memory) return add_term(found, read);
    read.route = read.declared->is_mapped ? reader->route : 0;
    if ((read.maker = read.source->memory->maker)) read.obstacle = find_obstacle(found, &read);
    if (is_fusable(&read))
        read.route = extend_route(found, read.route, &read.source->view, &read.maker->shape);
    return add_term(found, read);
}

// All that read a promise come after its maker, so they are all known when it is replaced.
static term *find_latest_fusable(trace *found)
{
    term *latest = NULL;
    for (term *each = found->terms; each < found->terms + found->term_count; each++) {
        if (each->step < 0 && is_fusable(each) &&
            (!latest || each->maker->from.serial > latest->maker->from.serial))
            latest = each;
    }
    return latest;
}

static void add_step_for(trace *found, const held_call *call, int by_route)
{
    traced_step *step = &found->steps[found->step_count++];
    step->call = call;
    step->route = by_route;
    found->working_steps += !only_moves(&call->program);
    for (term *each = found->terms; each < found->terms + found->term_count; each++) {
        if (!is_fusable(each) || each->maker != call || each->route != by_route) continue;
        each->step = found->step_count - 1;
        each->replaced = found->step_count;
    }
    for (int n = 0; n < count_parameters(&call->program); n++) {
        if (parameter_at(&call->program, n)->role != ROLE_OUT)
            step->inputs[n] = add_input(found, step, n);
    }
}

static bool takes_names(trace *found, const signature *id)
{
    if (!defines_names(id)) return true;
    if (found->namer) return memcmp(found->namer, id, sizeof *id) == 0 && may_repeat(id);
    found->namer = id;
    return true;
}

typedef struct {
    int steps, cut_promises;
} cut;

// Each promise that is cut off costs a pass of its own. So the best cut has the most steps for
// each.
static void consider_cut(const trace *found, cut *best)
{
    cut here = {found->step_count, 0};
    int parameters = found->output_count + 1;
    for (const term *each = found->terms; each < found->terms + found->term_count; each++) {
        parameters += each->step < 0;
        here.cut_promises += each->step < 0 && is_fusable(each);
    }
    const bool needs_no_chain = found->output_count == 1 && found->working_steps <= 1;
    if (parameters > MAX_PARAMETERS && !needs_no_chain) return;
    if (best->steps < 0 || here.steps * best->cut_promises >= best->steps * here.cut_promises)
        *best = here;
}

static void take_back_steps(trace *found, int kept)
{
    while (found->step_count > kept)
        found->working_steps -= !only_moves(&found->steps[--found->step_count].call->program);
    while (found->terms[found->term_count - 1].born > kept)
        found->term_count--;
    for (term *each = found->terms; each < found->terms + found->term_count; each++) {
        if (each->replaced > kept) each->step = -1;
    }
}

static void begin_trace(trace *found)
{
    static const signature copy = {0};
    const held_call *maker = found->outputs[0].memory->maker;
    found->shape = maker ? maker->shape : ndcl_shape_of(found->outputs[0].view);
    found->term_count = found->step_count = found->working_steps = 0;
    found->route_count = 1;
    found->namer = NULL;
    for (int n = 0; n < found->output_count; n++) {
        const operand *output = &found->outputs[n];
        found->output_terms[n] =
            add_term(found, (term){output, parameter_at(&copy, 1), output->view.type,
                                   .maker = output->memory->maker});
    }
}

bool follow_outputs(trace *found, int most_steps)
{
    begin_trace(found);
    cut best = {-1, 0};
    if (!find_latest_fusable(found)) consider_cut(found, &best);
    for (term *next; (next = find_latest_fusable(found));) {
        const signature *id = &next->maker->program;
        if (found->step_count == MAX_STATEMENTS || found->term_count > MAX_TERMS - MAX_PARAMETERS ||
            (found->working_steps == most_steps && !only_moves(id)))
            break;
        if (takes_names(found, id))
            add_step_for(found, next->maker, next->route);
        else
            next->obstacle = "its kernel's text defines names, as a later one's does";
        consider_cut(found, &best);
    }
    if (best.steps < 0) return false;
    take_back_steps(found, best.steps);
    found->is_cut = best.cut_promises > 0;
    return true;
}

const term *skip_moves(const trace *found, int index)
{
    const term *at = &found->terms[index];
    while (at->step >= 0 && only_moves(&found->steps[at->step].call->program))
        at = &found->terms[found->steps[at->step].inputs[1]];
    return at;
}

bool is_one_call(const trace *found, const traced_step **only)
{
    if (found->working_steps > 1) return false;
    for (int n = 0; n < found->output_count; n++) {
        const term *value = skip_moves(found, found->output_terms[n]);
        *only = value->step < 0 ? NULL : &found->steps[value->step];
        if (!*only && found->output_count > 1) return false;
        for (int earlier = 0; earlier < n; earlier++) {
            if (skip_moves(found, found->output_terms[earlier]) == value) return false;
        }
    }
    return true;
}

// Whether it is broadcast nowhere along its route.
static bool is_full(const trace *found, const term *read)
{
    const ndcl_array *seen = &read->source->view;
    int next = read->route;
    if (is_fusable(read) && !is_whole_view(seen, &read->maker->shape))
        next = found->routes[next].outer;
    for (; next; next = found->routes[next].outer) {
        if (!has_shape(seen, found->routes[next].base)) return false;
        seen = found->routes[next].view;
    }
    return has_shape(seen, &found->shape);
}

int count_full_terms(const trace *found)
{
    int count = 0;
    for (const term *each = found->terms; each < found->terms + found->term_count; each++) {
        if (each->source && each->source->memory && !each->declared->whole_axes)
            count += is_full(found, each);
    }
    return count;
}
