#include "kernels/gpu/loops.h"

namespace krill {

void add_halo(krill_backend *backend) {
    (void)backend;
}

} // namespace krill
