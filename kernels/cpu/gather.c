#include "kernels/cpu/loops.h"

void krill_cpu_add_gather(krill_backend *backend) {
    (void)backend;
}
