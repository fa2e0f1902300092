#include "solvers/precond/split/labels.h"
#include "kernels/runtime/basics.h"
#include "solvers/precond/split/blocks.h"
#include "src/distributed/exchange.h"
#include "src/runtime/error.h"

#include <inttypes.h>

_Static_assert((int)KRILL_LISTED_LEVELS == (int)KRILL_MOST_FIELDS, "the option lists a node");

static krill_status take_labels(krill_split_state *self, const krill_fields *given) {
    krill_context *context = self->space.context;
    if (given->rows != self->space.length)
        return KRILL_FAIL(KRILL_ERROR_SIZE,
                          "fields were given for %" PRId64 " rows, but the matrix has %" PRId64
                          "%s",
                          given->rows, self->space.length, self->space.halo ? " on this rank" : "");
    for (int64_t row = 0; row < given->rows; row++)
        self->count = (int32_t)larger(self->count, given->labels[row]);
    if (given->rows > 0)
        context->backend->runtime.copy(context->backend, self->matrix.label, given->labels,
                                       (size_t)given->rows * sizeof *given->labels);
    return KRILL_SUCCESS;
}

/* With no list, CPR takes a node's first unknown for the pressure, and the other forms take each
 * unknown for a field. */
static krill_status list_node(krill_split_state *self, const krill_options *options,
                              krill_label_rows_args *args) {
    const krill_by_level *listed = &options->split.fields;
    const int64_t block = listed->count > 0 ? listed->count : krill_block_of(options);
    if (options->block > 0 && options->block != block)
        return KRILL_FAIL(KRILL_ERROR_OPTION,
                          "fields lists %" PRId64 " unknowns of a node, but block is %" PRId64,
                          block, options->block);
    if (block > KRILL_MOST_FIELDS)
        return KRILL_FAIL(KRILL_ERROR_OPTION,
                          "a split takes up to %d unknowns to a node, not %" PRId64
                          "; give each row's field with set_fields",
                          KRILL_MOST_FIELDS, block);
    if (self->space.length % block != 0)
        return KRILL_FAIL(KRILL_ERROR_SIZE,
                          "nodes of %" PRId64 " unknowns do not divide the matrix's %" PRId64
                          " rows; give each row's field with set_fields",
                          block, self->space.length);
    args->block = (int32_t)block;
    for (int32_t k = 0; k < block; k++) {
        args->of_node[k] = listed->count > 0               ? (int32_t)listed->values[k]
                           : self->form == KRILL_SPLIT_CPR ? 1 + (k > 0)
                                                           : k + 1;
        self->count = (int32_t)larger(self->count, args->of_node[k]);
    }
    return KRILL_SUCCESS;
}

static krill_status make_labels(krill_split_state *self, const krill_options *options) {
    const bool is_found = options->split.fields.count == 0 &&
                          (self->form == KRILL_SPLIT_SADDLE || self->form == KRILL_SPLIT_SCHUR);
    krill_label_rows_args args = {.matrix = self->matrix, .sign = (int32_t)self->sign};
    self->count = is_found ? 2 : 0;
    if (!is_found) KRILL_TRY(list_node(self, options, &args));
    krill_fields_kernels_of(self)->label_rows(self->space.context->backend, self->space.length,
                                              &args);
    int64_t constraints = 1;
    if (is_found && !self->is_alone)
        KRILL_TRY(krill_count_touching(self, krill_just(2), 0, &constraints));
    if (constraints > 0) return KRILL_SUCCESS;
    return KRILL_FAIL(KRILL_ERROR_VALUE,
                      "the matrix is no saddle point, since its diagonal has one sign and no zero; "
                      "give its fields with set_fields or the option fields");
}

static krill_status check_count(krill_split_state *self) {
    int64_t count = self->count;
    KRILL_TRY(krill_max_over_ranks(self->space.context, 1, &count));
    self->count = (int32_t)count;
    if (self->is_alone) self->count = (int32_t)larger(count, 2);
    if (self->count < 2)
        return KRILL_FAIL(KRILL_ERROR_OPTION,
                          "a split needs two fields or more; give them with set_fields, "
                          "set_field_sizes, or the options fields or block");
    for (int32_t field = 1; field <= self->count; field++) {
        const krill_row_set *rows = NULL;
        KRILL_TRY(krill_rows_of(self, krill_just(field), &rows));
        if (rows->in_all == 0 && !self->is_alone)
            return KRILL_FAIL(KRILL_ERROR_SIZE, "field %" PRId32 " of %" PRId32 " has no rows",
                              field, self->count);
    }
    return KRILL_SUCCESS;
}

krill_status krill_label_fields(krill_split_state *self, const krill_subject *subject,
                                bool has_labels) {
    krill_context *context = self->space.context;
    const int64_t cols = self->matrix.pattern.cols;
    int32_t *label = self->matrix.label = krill_keep(context, cols, sizeof *label);
    if (!label) return KRILL_ERROR_MEMORY;
    context->backend->runtime.zero(context->backend, label, (size_t)cols * sizeof *label);
    KRILL_TRY(has_labels ? take_labels(self, subject->fields)
                         : make_labels(self, subject->options));
    if (context->ranks)
        KRILL_TRY(krill_exchange_ghosts(context, self->space.halo, sizeof *label, label));
    return check_count(self);
}

int64_t krill_block_of_field(const krill_subject *subject, int32_t field) {
    const krill_by_level *listed = &subject->options->split.fields;
    int64_t count = 0;
    for (int32_t k = 0; k < listed->count; k++) count += listed->values[k] == field;
    return count;
}
