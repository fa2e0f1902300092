/* The sums of teams.h for any value type. */
#ifndef KRILL_KERNELS_RUNTIME_TEAM_SUMS_INC
#define KRILL_KERNELS_RUNTIME_TEAM_SUMS_INC

#include "kernels/runtime/scalar.inc"
#include "kernels/runtime/teams.h"

KRILL_BODY scalar scalar_sum_in(row_team team, scalar value) {
    const krill_number own = widen(value);
    return narrow(number(sum_in(team, own.re), IS_COMPLEX ? sum_in(team, own.im) : 0));
}

#endif
