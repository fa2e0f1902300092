#include "solvers/krylov/iteration.h"

#include "src/distributed/stream.h"

/* What an iteration keeps beside its vectors. */
typedef struct small_arrays {
    krill_krylov state;
    krill_number scalars[KRILL_SCALARS];
    double paired_sums[KRILL_STEP_SUMS];
} small_arrays;

krill_status krill_iteration_reserve(krill_iteration *iteration, const krill_method *method,
                                     const krill_options *options, bool diagonal_preconditioner) {
    if (!iteration->state) {
        small_arrays *arrays = krill_keep(iteration->space.context, 1, sizeof *arrays);
        if (!arrays) return KRILL_ERROR_MEMORY;
        iteration->state = &arrays->state;
        iteration->scalars = arrays->scalars;
        iteration->paired_sums = arrays->paired_sums;
    }
    return method->allocate(iteration, options, diagonal_preconditioner) ? KRILL_SUCCESS
                                                                         : KRILL_ERROR_MEMORY;
}

void krill_iteration_discard(krill_iteration *iteration) {
    if (iteration->graph) krill_destroy_graph(iteration->space.context, iteration->graph);
    iteration->graph = NULL;
}

static void queue_batch(void *argument) {
    krill_iteration *iteration = argument;
    for (int32_t i = 0; i < iteration->batch; i++) iteration->method->iterate(iteration);
}

void krill_capture_iterations(krill_iteration *iteration) {
    krill_iteration_discard(iteration);
    iteration->batch = iteration->preconditioner.is_diagonal ? KRILL_BATCH : 1;
    iteration->graph = krill_capture_graph(
        iteration->space.context, !iteration->matrix.waits && !iteration->preconditioner.waits,
        queue_batch, iteration);
}
