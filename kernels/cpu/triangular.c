#include "kernels/cpu/loops.h"

void krill_cpu_add_triangular(krill_backend *backend) {
    (void)backend;
}
