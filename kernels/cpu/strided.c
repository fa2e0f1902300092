#include "kernels/cpu/loops.h"

#include "kernels/common/strided.inc"

KRILL_CPU_EACH(repack)

void krill_cpu_add_strided(krill_backend *backend) {
    backend->strided = (krill_strided_kernels){.repack = repack};
}
