#include "solvers/precond/split/solvers.h"
#include "kernels/factor/cpr.h"
#include "solvers/precond/split/blocks.h"
#include "solvers/precond/split/labels.h"
#include "src/distributed/assemble.h"
#include "src/distributed/exchange.h"
#include "src/distributed/norms.h"
#include "src/distributed/shared.h"
#include "src/distributed/sparse_rows.h"
#include "src/matrix/spgemm.h"
#include "src/runtime/error.h"
#include "src/runtime/indices.h"

#include <inttypes.h>

/* All rows of a matrix with no ghosts left out are the matrix itself. */
static bool is_whole(const krill_split_state *self, const krill_field_solver *solver) {
    return solver == self->solvers && !self->is_alone;
}

static krill_status plan_own_block(krill_split_state *self, krill_field_solver *solver) {
    const krill_row_set *rows = solver->rows;
    if (is_whole(self, solver)) {
        solver->pattern = self->matrix.pattern;
        if (self->space.halo) solver->halo = *self->space.halo;
        return KRILL_SUCCESS;
    }
    solver->block.choice = (krill_block_choice){
        .row_of = rows->row_of, .columns = rows->fields, .is_dropped = self->is_crossing};
    KRILL_TRY(krill_cut_block(self, rows->count, &solver->block));
    solver->pattern = solver->block.pattern;
    int64_t *numbers = NULL;
    KRILL_TRY(krill_number_entries(self, rows, &solver->pattern, &numbers));
    return krill_take_numbers(self, rows, numbers, &solver->pattern, &solver->halo);
}

/* A long constraint would give the augmented block a dense square, so it is left out of that. */
static krill_status plan_elimination(krill_split_state *self, krill_field_solver *solver,
                                     uint32_t others) {
    enum { LONGEST_AUGMENTED = 256 };
    const krill_row_set *rows = solver->rows;
    krill_elimination *e = &solver->elimination;
    e->left.choice = (krill_block_choice){.row_of = rows->row_of, .columns = rows->fields | others};
    e->right.choice =
        (krill_block_choice){.columns = rows->fields,
                             .kept = rows->fields,
                             .eliminated = others,
                             .longest = others > rows->fields ? LONGEST_AUGMENTED : INT64_MAX};
    KRILL_TRY(krill_cut_block(self, rows->count, &e->left));
    KRILL_TRY(krill_cut_block(self, self->space.length, &e->right));
    e->whole_right = e->right.pattern;
    int64_t *numbers = NULL;
    KRILL_TRY(krill_number_entries(self, rows, &e->right.pattern, &numbers));
    krill_context *context = self->space.context;
    e->left.pattern.cols = self->space.length;
    if (!context->ranks)
        return krill_take_numbers(self, rows, numbers, &e->whole_right, &solver->halo);
    krill_extended extended;
    e->whole_right.columns = (krill_indices){numbers, true, 0};
    KRILL_TRY(krill_extend_rows(context, self->space.halo, &e->whole_right, KRILL_GLOBAL,
                                &rows->partition, 1, &extended, &solver->halo));
    krill_give_back(context, numbers);
    e->whole_right = extended.all;
    e->of_entries = extended.of_entries;
    e->left.pattern.cols = extended.all.rows;
    return KRILL_SUCCESS;
}

static int64_t unknowns_of_cell(const krill_options *options) {
    return options->block > 0 ? options->block : options->split.fields.count;
}

/* W A[:, p], where W has a row of weights for each cell. */
static krill_status plan_weighted_sums(krill_split_state *self, const krill_options *options,
                                       krill_field_solver *solver) {
    krill_context *context = self->space.context;
    const int64_t block = unknowns_of_cell(options), cells = solver->rows->count,
                  rows = self->space.length;
    if (block < 2 || block > KRILL_MOST_FIELDS || cells * block != rows)
        return KRILL_FAIL(KRILL_ERROR_OPTION,
                          "split=cpr needs block from 2 to %d, and one unknown of each cell in "
                          "field 1, for its pressure",
                          KRILL_MOST_FIELDS);
    krill_elimination *e = &solver->elimination;
    e->left.pattern = (krill_csr){cells, rows, rows,
                                  krill_new_indices(context, cells + 1, true, KRILL_BLOCK_KEPT),
                                  krill_new_indices(context, rows, false, KRILL_BLOCK_KEPT)};
    if (!e->left.pattern.row_start.data || !e->left.pattern.columns.data ||
        !krill_keep_vector(&self->space, &e->left.values))
        return KRILL_ERROR_MEMORY;
    context->backend->cpr[self->space.type].list_cells(
        context->backend, cells + 1, &(krill_list_cells_args){(int32_t)block, e->left.pattern});
    e->right.choice = (krill_block_choice){.columns = solver->rows->fields};
    KRILL_TRY(krill_cut_block(self, rows, &e->right));
    e->whole_right = e->right.pattern;
    int64_t *numbers = NULL;
    KRILL_TRY(krill_number_entries(self, solver->rows, &e->whole_right, &numbers));
    return krill_take_numbers(self, solver->rows, numbers, &e->whole_right, &solver->halo);
}

static krill_status plan_diagonal(const krill_split_state *self, krill_field_solver *solver) {
    krill_context *context = self->space.context;
    const int64_t rows = solver->rows->count;
    krill_csr *pattern = &solver->pattern;
    *pattern = (krill_csr){rows, solver->elimination.whole_right.cols, rows,
                           krill_new_indices(context, rows + 1, true, KRILL_BLOCK_KEPT),
                           krill_new_indices(context, rows, false, KRILL_BLOCK_KEPT)};
    if (!pattern->row_start.data || !pattern->columns.data) return KRILL_ERROR_MEMORY;
    krill_copy_indices(context, rows + 1, KRILL_IDENTITY, KRILL_IDENTITY, pattern->row_start);
    krill_copy_indices(context, rows, KRILL_IDENTITY, KRILL_IDENTITY, pattern->columns);
    return KRILL_SUCCESS;
}

static krill_array view_of_schur_values(const krill_split_state *self,
                                        const krill_given_schur *schur) {
    return krill_array_of(schur->values, schur->rows > 0 ? schur->type : self->space.type,
                          schur->entries);
}

/* It is whole, whatever part of the matrix itself is stored. */
static krill_status plan_given(krill_split_state *self, const krill_given_schur *schur,
                               krill_field_solver *solver) {
    krill_context *context = self->space.context;
    if (krill_sharing_of(context))
        return KRILL_FAIL(KRILL_ERROR_STATE,
                          "a Schur matrix cannot be given where ranks share rows; leave it out");
    if (schur->rows != solver->rows->count)
        return KRILL_FAIL(KRILL_ERROR_SIZE,
                          "the Schur matrix has %" PRId64 " rows, but field %" PRId32
                          " has %" PRId64,
                          schur->rows, self->count, solver->rows->count);
    const int64_t no_rows = context->options.base;
    const krill_array values = view_of_schur_values(self, schur);
    const krill_storage storage = {
        .shape = {.form = KRILL_AS_BLOCKS, .rows = schur->rows, .block = 1},
        .cols = schur->rows,
        .first = {krill_array_of(schur->rows > 0 ? schur->row_start : &no_rows, KRILL_INT64,
                                 schur->rows + 1)},
        .second = {krill_array_of(schur->columns, KRILL_INT64, schur->entries)},
        .parts = 1,
        .values = &values};
    const int32_t stored = context->options.stored;
    context->options.stored = KRILL_STORED_FULL;
    krill_distributed_matrix made = {.entries_in_all = 0};
    krill_status status = krill_assemble_rank_storage(
        context, &storage, &(krill_rank_lists){.kind = KRILL_NO_LISTS}, &made, &solver->given);
    solver->halo = made.halo;
    context->options.stored = stored;
    if (status == KRILL_SUCCESS)
        status = krill_check_parts(&solver->given, self->space.type, 1, &values);
    solver->pattern = solver->given.pattern;
    if (status == KRILL_SUCCESS || status == KRILL_ERROR_MEMORY) return status;
    return KRILL_FAIL(status, "in the Schur matrix: %s", krill_message());
}

krill_status krill_plan_field(krill_split_state *self, const krill_subject *subject, int32_t field,
                              krill_matrix_source source, uint32_t others) {
    krill_field_solver *solver = &self->solvers[field];
    KRILL_TRY(krill_rows_of(self, field > 0 ? krill_just(field) : krill_up_to(self->count),
                            &solver->rows));
    solver->source = source;
    if (source == KRILL_OWN_BLOCK) return plan_own_block(self, solver);
    if (source == KRILL_GIVEN_SCHUR) return plan_given(self, &subject->fields->schur, solver);
    KRILL_TRY(source == KRILL_WEIGHTED_SUMS ? plan_weighted_sums(self, subject->options, solver)
                                            : plan_elimination(self, solver, others));
    if (source == KRILL_DIAGONAL_OF_ELIMINATED) return plan_diagonal(self, solver);
    return krill_make_product_pattern(self->space.context, &solver->elimination.left.pattern,
                                      &solver->elimination.whole_right, KRILL_BLOCK_KEPT,
                                      &solver->pattern);
}

static krill_status fill_right(const krill_split_state *self, const krill_elimination *e,
                               char *values) {
    krill_context *context = self->space.context;
    const size_t size = krill_element_size(&self->space);
    krill_fill_block(self, &e->right, values);
    return context->ranks ? krill_exchange_ghosts(context, &e->of_entries, size, values)
                          : KRILL_SUCCESS;
}

static krill_status eliminate(const krill_split_state *self, const krill_field_solver *solver,
                              void *values) {
    krill_context *context = self->space.context;
    const krill_elimination *e = &solver->elimination;
    void *left = krill_borrow(context, e->left.pattern.entries, krill_element_size(&self->space));
    void *right = krill_borrow(context, e->whole_right.entries, krill_element_size(&self->space));
    if (!left || !right) return KRILL_ERROR_MEMORY;
    krill_fill_block(self, &e->left, left);
    KRILL_TRY(fill_right(self, e, right));
    if (solver->source == KRILL_ELIMINATED)
        krill_spgemm_numbers(
            context, &e->left.pattern, &e->whole_right, &solver->pattern,
            (krill_spgemm_values){self->space.type, left, right, values, true, false});
    else
        krill_fields_kernels_of(self)->product_diagonal(
            context->backend, solver->rows->count,
            &(krill_product_diagonal_args){e->left.pattern, e->whole_right, left, right,
                                           -self->sign, KRILL_AUGMENTATION, solver->rows->row_of,
                                           values, self->factors});
    krill_give_back(context, right);
    krill_give_back(context, left);
    return KRILL_SUCCESS;
}

/* All that it takes is given back. */
krill_status krill_sign_of_elimination(krill_split_state *self, uint32_t others, double *sign) {
    krill_context *context = self->space.context;
    krill_field_solver scratch = {.rows = self->solvers[self->count].rows,
                                  .source = KRILL_DIAGONAL_OF_ELIMINATED};
    const krill_space space = {context, self->space.type, scratch.rows->count, NULL};
    const void *owner = krill_set_owner(context, &scratch);
    void *diagonal = NULL, *ones = NULL;
    krill_number sum = {0, 0};
    krill_status status = plan_elimination(self, &scratch, others);
    if (status == KRILL_SUCCESS)
        status = krill_keep_vector(&space, &diagonal) && krill_keep_vector(&space, &ones)
                     ? eliminate(self, &scratch, diagonal)
                     : KRILL_ERROR_MEMORY;
    if (status == KRILL_SUCCESS) {
        krill_run_ones(&space, ones);
        status = krill_fetch_dot(&space, ones, diagonal, &sum);
    }
    krill_set_owner(context, owner);
    krill_give_back_owned(context, &scratch, KRILL_BLOCK_KEPT);
    *sign = sum.re < 0 ? -1 : 1;
    return status;
}

static krill_status sum_equations(const krill_split_state *self, const krill_options *options,
                                  const krill_field_solver *solver, void *values) {
    krill_context *context = self->space.context;
    const krill_cpr_kernels *kernels = &context->backend->cpr[self->space.type];
    const krill_elimination *e = &solver->elimination;
    const int64_t cells = solver->rows->count;
    const krill_weigh_cells_args args = {
        self->matrix.pattern, self->matrix.values, (int32_t)unknowns_of_cell(options),
        solver->rows->row_of, e->left.values,      krill_borrow(context, cells, 1)};
    void *right = krill_borrow(context, e->whole_right.entries, krill_element_size(&self->space));
    if (!args.is_conservative || !right) return KRILL_ERROR_MEMORY;
    kernels->weigh_cells(context->backend, cells, &args);
    kernels->share_weights(context->backend, cells, &args);
    krill_fill_block(self, &e->right, right);
    krill_spgemm_numbers(
        context, &e->left.pattern, &e->whole_right, &solver->pattern,
        (krill_spgemm_values){self->space.type, e->left.values, right, values, true, false});
    krill_give_back(context, right);
    krill_give_back(context, args.is_conservative);
    return KRILL_SUCCESS;
}

static krill_status compute_values(const krill_split_state *self, const krill_subject *subject,
                                   const krill_field_solver *solver, const void **values) {
    krill_context *context = self->space.context;
    *values = self->matrix.values;
    if (is_whole(self, solver)) return KRILL_SUCCESS;
    if (solver->source == KRILL_GIVEN_SCHUR) {
        const krill_array given = view_of_schur_values(self, &subject->fields->schur);
        return krill_assemble_values(context, &solver->given, self->space.type, &given, values);
    }
    void *made = krill_borrow(context, solver->pattern.entries, krill_element_size(&self->space));
    *values = made;
    if (!made) return KRILL_ERROR_MEMORY;
    if (solver->source == KRILL_WEIGHTED_SUMS)
        return sum_equations(self, subject->options, solver, made);
    if (solver->source != KRILL_OWN_BLOCK) return eliminate(self, solver, made);
    krill_fill_block(self, &solver->block, made);
    return KRILL_SUCCESS;
}

static krill_nest nest_for(const krill_split_state *self, const krill_subject *subject,
                           int32_t field) {
    static const char *const prefixes[] = {"inner",  "field1", "field2", "field3", "field4",
                                           "field5", "field6", "field7", "field8"};
    const krill_field_solver *solver = &self->solvers[field];
    const bool is_cpr = self->form == KRILL_SPLIT_CPR;
    krill_nest nest = {.prefix = prefixes[field],
                       .is_part = true,
                       .space = {self->space.context, self->space.type, solver->rows->count,
                                 self->space.context->ranks ? &solver->halo : NULL},
                       .pattern = &solver->pattern,
                       .block = krill_block_of_field(subject, field),
                       .takes_modes = field == 1 && !is_cpr};
    if (field == 0) nest.block = unknowns_of_cell(subject->options);
    if (is_cpr) nest.defaults = field == 0 ? "precond=ilu" : "precond=amg";
    if (field == 1 && self->is_crossing) nest.defaults = "precond=amg";
    if (solver->source == KRILL_DIAGONAL_OF_ELIMINATED) nest.defaults = "precond=jacobi";
    return nest;
}

krill_status krill_fill_field(krill_split_state *self, const krill_subject *subject,
                              int32_t field) {
    krill_field_solver *solver = &self->solvers[field];
    krill_nest nest = nest_for(self, subject, field);
    KRILL_TRY(compute_values(self, subject, solver, &nest.values));
    KRILL_TRY(solver->nested ? self->nesting->update(solver->nested, nest.values)
                             : self->nesting->create(subject, &nest, &solver->nested));
    if (nest.values != self->matrix.values) krill_give_back(self->space.context, nest.values);
    return KRILL_SUCCESS;
}
