#include "kernels/gpu/loops.h"

namespace krill {

void add_ilu(krill_backend *backend) {
    (void)backend;
}

} // namespace krill
