#include "kernels/gpu/loops.h"

namespace krill {

void add_block_jacobi(krill_backend *backend) {
    (void)backend;
}

} // namespace krill
