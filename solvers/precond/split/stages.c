#include "solvers/precond/split/stages.h"
#include "kernels/runtime/basics.h"
#include "solvers/precond/split/blocks.h"
#include "src/distributed/exchange.h"
#include "src/runtime/error.h"

static krill_status find_block(krill_split_state *self, const krill_row_set *rows, uint32_t columns,
                               const krill_block_of_fields **found) {
    for (*found = self->blocks; *found < self->blocks + self->block_count; ++*found)
        if ((*found)->choice.row_of == rows->row_of && (*found)->choice.columns == columns)
            return KRILL_SUCCESS;
    krill_block_of_fields *block = &self->blocks[self->block_count++];
    block->choice = (krill_block_choice){.row_of = rows->row_of, .columns = columns};
    KRILL_TRY(krill_cut_block(self, rows->count, block));
    block->values =
        krill_keep(self->space.context, block->pattern.entries, krill_element_size(&self->space));
    return block->values ? KRILL_SUCCESS : KRILL_ERROR_MEMORY;
}

krill_status krill_add_stage(krill_split_state *self, uint32_t fields, uint32_t coupled,
                             krill_split_stage stage) {
    KRILL_TRY(krill_rows_of(self, fields, &stage.rows));
    if (coupled) KRILL_TRY(find_block(self, stage.rows, coupled, &stage.coupling));
    if (stage.coupling_weight == 0) stage.coupling_weight = 1;
    if (stage.weight == 0) stage.weight = 1;
    self->stages[self->stage_count++] = stage;
    return KRILL_SUCCESS;
}

krill_status krill_end_stages(krill_split_state *self) {
    krill_context *context = self->space.context;
    const size_t size = krill_element_size(&self->space);
    int64_t longest = 0;
    for (int32_t s = 0; s < self->stage_count; s++)
        longest = larger(longest, self->stages[s].rows->count);
    self->residual = krill_keep(context, longest, size);
    self->solution = krill_keep(context, longest, size);
    if (!self->residual || !self->solution) return KRILL_ERROR_MEMORY;
    if (!context->ranks) return KRILL_SUCCESS;
    self->with_ghosts = krill_keep(context, self->matrix.pattern.cols, size);
    if (!self->with_ghosts) return KRILL_ERROR_MEMORY;
    context->backend->runtime.zero(context->backend, self->with_ghosts,
                                   (size_t)self->matrix.pattern.cols * size);
    return KRILL_SUCCESS;
}

void krill_fill_stages(const krill_split_state *self) {
    for (int32_t b = 0; b < self->block_count; b++)
        krill_fill_block(self, &self->blocks[b], self->blocks[b].values);
}

static void run_stage(const krill_split_state *self, const krill_split_stage *stage, const void *x,
                      void *y, const int32_t *skip) {
    krill_context *context = self->space.context;
    const krill_fields_kernels *kernels = krill_fields_kernels_of(self);
    const krill_row_set *rows = stage->rows;
    void *so_far = self->with_ghosts ? self->with_ghosts : y;
    krill_field_residual_args args = {.row_of = rows->row_of,
                                      .weight = stage->coupling_weight,
                                      .x = stage->ignores_x ? NULL : x,
                                      .y = so_far,
                                      .r = self->residual,
                                      .skip = skip};
    if (stage->weighs_x) {
        args.weight = -1;
        args.x = NULL;
        args.y = x;
    }
    if (stage->coupling) {
        if (self->with_ghosts && !stage->weighs_x)
            krill_run_exchange(context, self->space.halo, krill_element_size(&self->space), so_far);
        args.block = stage->coupling->pattern;
        args.values = stage->coupling->values;
        args.team_bits = krill_team_bits_of(&args.block);
    }
    kernels->field_residual(context->backend, rows->count, &args);
    if (stage->solver) {
        krill_operator solve = self->nesting->as_operator(stage->solver->nested);
        solve.skip = skip;
        solve.apply(&solve, self->residual, self->solution);
    }
    kernels->put_field(
        context->backend, rows->count,
        &(krill_put_field_args){rows->row_of, stage->weight, stage->solver ? NULL : self->factors,
                                stage->solver ? self->solution : self->residual, stage->adds,
                                so_far, self->with_ghosts ? y : NULL, skip});
}

static void apply(const krill_operator *map, const void *x, void *y) {
    const krill_split_state *self = map->data;
    for (int32_t s = 0; s < self->stage_count; s++)
        run_stage(self, &self->stages[s], x, y, map->skip);
}

krill_operator krill_split_operator(const void *state, const krill_space *space) {
    const krill_split_state *self = state;
    bool waits = false;
    for (const krill_split_stage *stage = self->stages; stage < self->stages + self->stage_count;
         stage++)
        waits = waits || (stage->solver && self->nesting->as_operator(stage->solver->nested).waits);
    return (krill_operator){.space = *space, .data = state, .waits = waits, .apply = apply};
}
