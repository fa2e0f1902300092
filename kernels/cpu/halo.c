#include "kernels/cpu/loops.h"

void krill_cpu_add_halo(krill_backend *backend) {
    (void)backend;
}
