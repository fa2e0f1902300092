#include "kernels/gpu/loops.h"

void krill::add_bsr(krill_backend *backend) {
    (void)backend;
}
