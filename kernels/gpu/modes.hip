#include "kernels/gpu/loops.h"

namespace krill {

void add_modes(krill_backend *backend) {
    (void)backend;
}

} // namespace krill
