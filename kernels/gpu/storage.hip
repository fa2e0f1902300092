#include "kernels/gpu/loops.h"

#include "kernels/common/storage.inc"

void krill::add_storage(krill_backend *backend) {
    backend->storage.locate = survey<locate_at>;
}
