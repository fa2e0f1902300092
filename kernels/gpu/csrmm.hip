#include "kernels/gpu/loops.h"

void krill::add_csrmm(krill_backend *backend) {
    (void)backend;
}
