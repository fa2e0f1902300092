/* The calls of krill/exchange.h. */
#include "solvers/api/solver.h"
#include "src/distributed/callers.h"

#include <inttypes.h>

krill_status krill_private_set_transport(krill_solver *solver, const krill_transport *transport,
                                         const void *handle) {
    KRILL_TRY(krill_check_solver(solver));
    krill_connection *connection = NULL;
    if (transport) KRILL_TRY(krill_connect(transport, handle, &connection));
    krill_disconnect(solver->hooks.connection);
    solver->hooks.connection = connection;
    krill_forget_lists(&solver->hooks.lists);
    return KRILL_SUCCESS;
}

krill_status krill_solver_set_exchange(krill_solver *solver, int32_t rank, int32_t ranks,
                                       int64_t ghosts, krill_halo_exchange *exchange,
                                       int32_t memory, krill_global_sum *sum, void *user) {
    if (!sum) return krill_private_set_transport(solver, NULL, NULL);
    if (rank < 0 || rank >= ranks)
        return KRILL_FAIL(KRILL_ERROR_SIZE,
                          "there is no rank %" PRId32 " among %" PRId32 ", which count from 0",
                          rank, ranks);
    KRILL_TRY(krill_check_size(ghosts, "the number of ghosts"));
    KRILL_TRY(krill_check_memory(memory));
    if (ghosts > 0 && !exchange)
        return KRILL_FAIL(KRILL_ERROR_NULL, "there are ghosts, but the exchange is null");
    return krill_private_set_transport(
        solver, &krill_callers_transport,
        &(krill_callers_link){rank, ranks, ghosts, exchange, memory, sum, user, ""});
}

krill_status krill_solver_decline(krill_solver *solver, int32_t is_setup, int32_t status,
                                  const char *message) {
    const bool is_error = status > KRILL_NOT_CONVERGED && status <= KRILL_ERROR_CALLBACK;
    const krill_status own = KRILL_FAIL(is_error ? (krill_status)status : KRILL_ERROR_CALLBACK,
                                        "%s", message ? message : "the call was declined");
    return is_setup ? krill_before_set_up(solver, own) : krill_before_change(solver, own);
}
