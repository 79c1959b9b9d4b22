#include "scope/numbering.h"

#include <string.h>

typedef struct {
    const trace *found;
    chain *written;
    const term **leaves;
    int next_input, next_index;
    uint8_t parameter_of[MAX_TERMS];      // Zero until it has one, as no output is a leaf.
    uint8_t statement_of[MAX_STATEMENTS]; // By step.
} numbering;

static chain_parameter declare_leaf(const term *leaf)
{
    const parameter *declared = leaf->declared;
    if (!leaf->source)
        return (chain_parameter){ROLE_INDEX, .index_axis = (int8_t)declared->index_axis};
    if (leaf->source->view.kind == NDCL_KIND_SCALAR)
        return (chain_parameter){ROLE_SCALAR, .type = (uint8_t)leaf->type};
    const int type = declared->whole_axes ? leaf->type : stored_twin(leaf->type);
    return (chain_parameter){ROLE_IN, (uint8_t)type, (uint8_t)declared->whole_axes,
                             declared->is_mapped, .whole_axes_trail = declared->whole_axes_trail};
}

static chain_value number_leaf(numbering *state, const term *leaf)
{
    uint8_t *number = &state->parameter_of[leaf - state->found->terms];
    if (!*number) {
        *number = (uint8_t)(leaf->source ? state->next_input++ : state->next_index++);
        state->written->parameters[*number] = declare_leaf(leaf);
        state->leaves[*number] = leaf;
    }
    return (chain_value){0, *number};
}

static uint8_t add_statement(chain *written, const statement *line)
{
    int known = 0;
    while (known < written->statement_count &&
           memcmp(&written->statements[known], line, sizeof *line) != 0)
        known++;
    if (known == written->statement_count) written->statements[written->statement_count++] = *line;
    return (uint8_t)(known + 1);
}

// NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than a chain is long.
static chain_value number_term(numbering *state, int index)
{
    const term *value = skip_moves(state->found, index);
    if (value->step < 0) return number_leaf(state, value);

    const traced_step *step = &state->found->steps[value->step];
    uint8_t *number = &state->statement_of[value->step];
    if (!*number) {
        statement line = {.program = step->call->program};
        for (int n = 0; n < count_parameters(&line.program); n++) {
            if (parameter_at(&line.program, n)->role != ROLE_OUT)
                line.inputs[n] = number_term(state, step->inputs[n]);
        }
        *number = add_statement(state->written, &line);
    }
    return (chain_value){*number, (uint8_t)output_of(value->source->memory)};
}

void number_trace(const trace *found, chain *written, const term *leaves[MAX_PARAMETERS])
{
    const int zero = found->output_count;
    numbering state = {found, written, leaves, zero + 1, zero + 1, {0}, {0}};
    for (const term *each = found->terms; each < found->terms + found->term_count; each++)
        state.next_index += each->step < 0 && each->source;

    memset(written, 0, offsetof(chain, statements));
    for (int n = 0; n < found->output_count; n++) {
        const held_call *maker = found->outputs[n].memory->maker;
        // A user's reduction combines values of its result's own type.
        const bool is_combined = maker && maker->reduces && maker->program.kernel;
        const int type = found->outputs[n].view.type;
        written->parameters[n] = (chain_parameter){
            ROLE_OUT, (uint8_t)(is_combined ? type : stored_twin(type)), .is_mapped = true,
            .source = number_term(&state, found->output_terms[n])};
    }
    written->parameters[zero] = (chain_parameter){ROLE_SCALAR, .type = NDCL_U32};
    written->parameter_count = state.next_index;
}
