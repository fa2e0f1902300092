#include "kernels/gpu/loops.h"

void krill::add_bsrmv(krill_backend *backend) {
    (void)backend;
}
