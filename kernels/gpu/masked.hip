#include "kernels/gpu/loops.h"

void krill::add_masked(krill_backend *backend) {
    (void)backend;
}
