#include "kernels/gpu/loops.h"

namespace krill {

void add_gmres(krill_backend *backend) {
    (void)backend;
}

} // namespace krill
