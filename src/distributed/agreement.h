/* The reduction that all others are made of, and the failure that travels with it. It needs no
 * context, so it also serves a set-up that has none yet. */
#ifndef KRILL_SRC_DISTRIBUTED_AGREEMENT_H
#define KRILL_SRC_DISTRIBUTED_AGREEMENT_H

#include "src/distributed/connection.h"

#include <krill/solver.h>

typedef struct krill_agreement {
    krill_connection *connection; /* null on a single rank */
    int32_t depth;                /* of KRILL_TOGETHER */
    bool is_alone;                /* whether this call ends without a meeting */

    /* The failure that all ranks know of, and the depth at which it ends. */
    krill_status failure;
    int32_t failure_depth;
    char message[KRILL_MESSAGE_SIZE];
} krill_agreement;

/* Combines the tallies, unless a rank's `status` is a failure, whose message is set. Then that
 * becomes the agreement's. */
krill_status krill_reduce(krill_agreement *agreement, krill_status status, krill_tally *tally);

/* Returns the agreement's failure, if any, with its message set. */
krill_status krill_agreed_status(const krill_agreement *agreement);

/* Meets the other ranks at the end of the current depth, and forgets a failure that ends there. */
krill_status krill_meet(krill_agreement *agreement, krill_status status);

typedef enum krill_call {
    KRILL_CALL_SETUP,
    KRILL_CALL_UPDATE,
    KRILL_CALL_CONFIGURE,
    KRILL_CALL_SETTER,
    KRILL_CALL_SOLVE,
    KRILL_CALL_TRANSPOSED_SOLVE,
    KRILL_CALL_ADJOINT_SOLVE,
    KRILL_CALL_SOLVE_MANY,
    KRILL_CALL_MULTIPLY,
    KRILL_CALL_PRECONDITION,
    KRILL_CALL_SET_NULL_SPACE,
    KRILL_CALL_WRITE,
    KRILL_CALLS
} krill_call;

/* The first that a collective call does with other ranks. It fails on all unless all have come for
 * that call, on the same solver. */
krill_status krill_agree_on_call(krill_agreement *agreement, krill_call call);

/* Returns `status`. If that is a failure, it first meets the ranks that have gone on with the call.
 */
krill_status krill_refuse_call(krill_connection *connection, krill_status status);

/* Makes a transport's failure, unless that is null, this rank's for the rest of the call. */
krill_status krill_check_transport(krill_agreement *agreement, const char *why_not);

/* Gives all ranks the `size` bytes of text that the `giver` has. They must fit a tally's sums. */
enum { KRILL_SHARED_TEXT_SIZE = KRILL_TALLY_SUMS * sizeof(uint32_t) };
krill_status krill_share_text(krill_agreement *agreement, int32_t giver, char *text, size_t size);

#endif
