#include "kernels/cpu/loops.h"

void krill_cpu_add_spgemm(krill_backend *backend) {
    (void)backend;
}
