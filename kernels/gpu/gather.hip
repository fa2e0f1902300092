#include "kernels/gpu/loops.h"

void krill::add_gather(krill_backend *backend) {
    (void)backend;
}
