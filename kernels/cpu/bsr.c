#include "kernels/cpu/loops.h"

void krill_cpu_add_bsr(krill_backend *backend) {
    (void)backend;
}
