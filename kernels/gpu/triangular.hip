#include "kernels/gpu/loops.h"

namespace krill {

void add_triangular(krill_backend *backend) {
    (void)backend;
}

} // namespace krill
