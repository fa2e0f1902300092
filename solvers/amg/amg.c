#include "solvers/preconditioner.h"
#include "src/error.h"

static krill_status build(void *state, const krill_subject *subject) {
    (void)state, (void)subject;
    return KRILL_FAIL(KRILL_ERROR_OPTION, "this preconditioner is not built yet");
}

const krill_preconditioner_kind krill_amg = {.state_size = 1, .build = build};
