#include "src/distributed/callback.h"

#include "src/distributed/shared.h"
#include "src/runtime/error.h"
#include "src/runtime/transfer.h"

#include <inttypes.h>

krill_status krill_check_memory(int32_t memory) {
    if (memory == KRILL_HOST_MEMORY || memory == KRILL_DEVICE_MEMORY) return KRILL_SUCCESS;
    return KRILL_FAIL(KRILL_ERROR_OPTION, "%" PRId32 " is neither host nor device memory", memory);
}

/* The function may communicate by itself, so either every rank calls it or none does. */
static krill_status call(const krill_operator *self, const void *x, void *y) {
    const krill_callback *callback = self->data;
    krill_context *context = self->space.context;
    KRILL_TRY(krill_wait(context));
    KRILL_TRY(krill_keep_in_step(context));
    if (context->ranks) context->ranks->has_called_back = true;
    krill_begin_callback(context);
    const int32_t result = callback->function(callback->user, self->space.length, x, y);
    krill_end_callback(context);
    if (result == 0) return KRILL_SUCCESS;
    return KRILL_FAIL(KRILL_ERROR_CALLBACK, "the %s callback returned %" PRId32, callback->role,
                      result);
}

static krill_status call_where_it_works(const krill_operator *self, const void *x, void *y) {
    const krill_space *space = &self->space;
    krill_context *context = space->context;
    const bool on_device = ((const krill_callback *)self->data)->memory == KRILL_DEVICE_MEMORY;
    krill_side *side = &context->host;
    if (on_device) KRILL_TRY(krill_device_side(context, -1, &side));
    if (&side->backend == context->backend) return call(self, x, y);

    const size_t bytes = (size_t)space->length * krill_element_size(space);
    char *copies = krill_pool_take(&side->pool, 2, bytes, KRILL_BLOCK_BORROWED);
    if (!copies) return KRILL_ERROR_MEMORY;
    KRILL_TRY(krill_cross(context, copies, x, bytes, on_device));
    KRILL_TRY(call(self, copies, copies + bytes));
    KRILL_TRY(krill_cross(context, y, copies + bytes, bytes, !on_device));
    krill_pool_give_back(&side->pool, copies);
    return KRILL_SUCCESS;
}

static krill_status run_unless_skipped(const krill_operator *self, krill_fallible_map *map,
                                       const void *x, void *y) {
    int32_t is_skipped = 0;
    if (self->skip)
        KRILL_TRY(krill_fetch(self->space.context, &is_skipped, self->skip, sizeof is_skipped));
    return is_skipped ? KRILL_SUCCESS : map(self, x, y);
}

void krill_apply_on_host(const krill_operator *self, krill_fallible_map *map, const void *x,
                         void *y) {
    krill_context *context = self->space.context;
    if (context->callback_status == KRILL_SUCCESS)
        context->callback_status =
            krill_fail_together(context, run_unless_skipped(self, map, x, y));
    if (context->callback_status != KRILL_SUCCESS) krill_run_zero(&self->space, y);
}

static void apply(const krill_operator *self, const void *x, void *y) {
    krill_apply_on_host(self, call_where_it_works, x, y);
    krill_clear_copies(&self->space, y);
}

static void apply_and_dot(const krill_operator *self, const void *x, void *y, const void *with,
                          const krill_outcome *outcome) {
    const krill_space *space = &self->space;
    apply(self, x, y);
    krill_vector_kernels_of(space)->dot(space->context->backend, space->length,
                                        &(krill_dot_args){with, y, *outcome});
}

static void residual(const krill_operator *self, const void *x, const void *b, void *r,
                     krill_row_sizes *sizes) {
    const krill_space *space = &self->space;
    apply(self, x, r);
    krill_run_subtract(space, b, r, r);
    if (sizes)
        krill_verify_kernels_of(space)->estimate_sizes(
            space->context->backend, space->length,
            &(krill_estimate_sizes_args){NULL, x, b, sizes, NULL});
}

krill_operator krill_callback_operator(const krill_space *space, const krill_callback *callback) {
    return (krill_operator){.space = *space,
                            .data = callback,
                            .waits = true,
                            .apply = apply,
                            .apply_and_dot = apply_and_dot,
                            .residual = residual};
}
