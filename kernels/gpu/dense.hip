#include "kernels/gpu/loops.h"

void krill::add_dense(krill_backend *backend) {
    (void)backend;
}
