/* The loop of the kernels that check sorted CSR by chunks. */
#ifndef KRILL_KERNELS_GPU_CHUNKS_H
#define KRILL_KERNELS_GPU_CHUNKS_H

#include "kernels/gpu/loops.h"

namespace krill {

/* A row's chunks differ in work. Blocks that stayed resident would drift apart, each on its own
 * kind of chunk, and lose the cache lines that they share; dealt out in order, they stay together.
 */
template <auto body, class Args>
void survey_in_order(krill_backend *backend, int64_t count, const Args *args) {
    if (args->chunks <= 1)
        survey<body>(backend, count, args);
    else
        launch(backend, survey_kernel<body, Args>, grid_over(count), count, *args);
}

} // namespace krill

#endif
