#include "kernels/gpu/loops.h"

#include "kernels/common/strided.inc"

void krill::add_strided(krill_backend *backend) {
    backend->strided.repack = each<repack_at>;
}
