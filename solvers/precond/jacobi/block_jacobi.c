/* Block Jacobi: multiplies by the inverses of the diagonal blocks. */
#include "kernels/factor/block_jacobi.h"
#include "solvers/precond/jacobi/block_jacobi.h"
#include "src/runtime/error.h"

#include <inttypes.h>

typedef struct block_jacobi {
    int32_t block;
    void *inverses;
} block_jacobi;

static const krill_block_jacobi_kernels *kernels_of(const krill_space *space) {
    return &space->context->backend->block_jacobi[space->type];
}

static void invert(const krill_space *space, krill_take_blocks_args args) {
    krill_backend *backend = space->context->backend;
    const krill_block_jacobi_kernels *kernels = kernels_of(space);
    const int64_t rows = space->length;
    kernels->take_blocks(backend, rows, &args);
    kernels->size_block_columns(backend, rows, &args);
    for (args.step = 0; args.step < args.block; args.step++) {
        kernels->pivot_blocks(backend, rows / args.block, &args);
        kernels->eliminate_in_blocks(backend, rows, &args);
    }
    kernels->undo_exchanges(backend, rows, &args);
}

krill_status krill_invert_blocks(const krill_subject *subject, int32_t block, void *inverses) {
    const krill_space *space = &subject->space;
    krill_context *context = space->context;
    if (space->length == 0) return KRILL_SUCCESS;
    const krill_take_blocks_args args = {
        .pattern = subject->assembly->pattern,
        .values = subject->values,
        .block = block,
        .blocks = inverses,
        .row_sizes = krill_borrow(context, space->length, sizeof(double)),
        .column_sizes = krill_borrow(context, space->length, sizeof(double)),
        .exchanges = krill_borrow(context, space->length, sizeof(int32_t)),
        .tolerance = 2.0 * block * krill_epsilon(space->type),
        .maxima = krill_zeroed_maxima(context)};
    if (!args.row_sizes || !args.column_sizes || !args.exchanges) return KRILL_ERROR_MEMORY;
    invert(space, args);
    krill_give_back(context, args.row_sizes);
    krill_give_back(context, args.column_sizes);
    krill_give_back(context, args.exchanges);

    krill_maxima found;
    KRILL_TRY(krill_fetch(context, &found, args.maxima, sizeof found));
    const int64_t first = krill_first_noted(found.slot[KRILL_FIRST_SINGULAR_BLOCK]);
    if (first < 0) return KRILL_SUCCESS;
    const int64_t named = first + subject->options->common.base;
    return KRILL_FAIL(KRILL_ERROR_VALUE,
                      "the diagonal block of rows %" PRId64 " to %" PRId64
                      " is singular, so the nodes of block=%" PRId32 " cannot be inverted",
                      named, named + block - 1, block);
}

static krill_status refresh(void *state, const krill_subject *subject) {
    const block_jacobi *self = state;
    return krill_invert_blocks(subject, self->block, self->inverses);
}

static krill_status build(void *state, const krill_subject *subject) {
    block_jacobi *self = state;
    const krill_space *space = &subject->space;
    const int64_t block = subject->options->block;
    if (space->length % block != 0)
        return KRILL_FAIL(KRILL_ERROR_SIZE,
                          "block=%" PRId64 " does not divide the %" PRId64 " rows of the matrix",
                          block, space->length);
    KRILL_TRY(krill_check_size(space->length * block, "the number of elements in the blocks"));
    self->block = (int32_t)block;
    self->inverses = krill_keep(space->context, space->length * block, krill_element_size(space));
    return self->inverses ? refresh(self, subject) : KRILL_ERROR_MEMORY;
}

static bool suits(const void *state, const krill_subject *subject) {
    const block_jacobi *self = state;
    return self->block == subject->options->block;
}

static krill_multiply_blocks_args product_of(const krill_operator *self, const void *x, void *y) {
    const block_jacobi *blocks = self->data;
    return (krill_multiply_blocks_args){
        .block = blocks->block, .blocks = blocks->inverses, .x = x, .y = y, .skip = self->skip};
}

static void apply(const krill_operator *self, const void *x, void *y) {
    const krill_space *space = &self->space;
    const krill_multiply_blocks_args args = product_of(self, x, y);
    kernels_of(space)->multiply_blocks(space->context->backend, space->length, &args);
}

static void apply_and_dot(const krill_operator *self, const void *x, void *y, const void *with,
                          const krill_outcome *outcome) {
    (void)with;
    const krill_space *space = &self->space;
    krill_multiply_blocks_args args = product_of(self, x, y);
    args.outcome = *outcome;
    kernels_of(space)->multiply_blocks_and_dot(space->context->backend, space->length, &args);
}

static krill_operator as_operator(const void *state, const krill_space *space) {
    return (krill_operator){
        .space = *space, .data = state, .apply = apply, .apply_and_dot = apply_and_dot};
}

const krill_preconditioner_kind krill_block_jacobi = {.state_size = sizeof(block_jacobi),
                                                      .build = build,
                                                      .refresh = refresh,
                                                      .suits = suits,
                                                      .as_operator = as_operator};
