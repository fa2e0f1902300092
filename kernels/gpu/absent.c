/* What a build without a GPU compiler has in place of this folder. */
#include "kernels/backend.h"

const char *krill_gpu_open(krill_backend *backend, int32_t device) {
    (void)backend, (void)device;
    return "this build of Krill has no GPU back end";
}

int32_t krill_gpu_locate(const void *data) {
    (void)data;
    return KRILL_ON_HOST;
}
