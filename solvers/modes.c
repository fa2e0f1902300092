#include "solvers/modes.h"

krill_status krill_mode_vectors(const krill_modes *modes, const krill_space *space, int64_t block,
                                int64_t *count, void **vectors) {
    (void)modes, (void)space, (void)block;
    *count = 0;
    *vectors = NULL;
    return KRILL_SUCCESS;
}

void krill_forget_modes(krill_modes *modes) {
    (void)modes;
}
