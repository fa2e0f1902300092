/* ranks.h for a build without MPI, where each rank would write the same files. */
#include "tools/krill-solve/ranks.h"

#include <inttypes.h>

exit_status ranks_run(int32_t launched, int count, char **words,
                      exit_status (*lead)(int count, char **words)) {
    (void)count, (void)words, (void)lead;
    print_message("started on %" PRId32 " ranks, but this build has no MPI; set KRILL_SOLVE_MPI=no "
                  "for each to work alone",
                  launched);
    return BAD_INPUT;
}

int32_t ranks_count(void) {
    return 1;
}

krill_status ranks_attempt(const linear_system *system, void *x, attempt *one) {
    (void)system, (void)x, (void)one;
    return KRILL_ERROR_STATE;
}
