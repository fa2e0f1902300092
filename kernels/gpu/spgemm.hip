#include "kernels/gpu/loops.h"

void krill::add_spgemm(krill_backend *backend) {
    (void)backend;
}
