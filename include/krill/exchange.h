/* Solves across ranks, through the caller's own halo exchange and global sum. For MPI itself, with
 * a global multigrid, see <krill/mpi.h> and <krill/numbering.h>.
 *
 * Across ranks, set-up, update, configure, the solves, krill_solver_multiply,
 * krill_solver_precondition, krill_solver_write, and the setters of null vectors, modes and a
 * preconditioner on a solver that is set up are collective: every rank makes them, in one order and
 * with the same options. Vectors hold the rank's own rows. Every rank gets the same status and
 * message. */
#ifndef KRILL_EXCHANGE_H
#define KRILL_EXCHANGE_H

#include <krill/hooks.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `x` has n consecutive elements of the solver's type: the owned unknowns, then the ghosts. Sets
 * each ghost to its owner's value. Set-up calls it too, with other numbers in x. A result other
 * than 0 ends the call with KRILL_ERROR_CALLBACK, but the rank must first have played its part. */
typedef int32_t krill_halo_exchange(void *user, int64_t n, void *x);

/* Replaces `count` numbers in host memory by their sums over all ranks, with the same bits on every
 * rank. It runs with floating-point traps off. A result other than 0 ends the call with
 * KRILL_ERROR_CALLBACK, and so must come on every rank. */
typedef int32_t krill_global_sum(void *user, int32_t count, double *values);

/* Makes later set-ups those of rank `rank`, from 0, of `ranks`. The matrix, in any form but a
 * stencil, then has this rank's rows, and columns that count its own unknowns and then its
 * `ghosts`; `cols` is the number of rows, or of all columns. Preconditioners other than Jacobi
 * ignore the ghosts. `exchange` gets x in the krill_memory `memory`, as a krill_linear_map does. It
 * may be null if no rank has ghosts, as with krill_solver_setup_operator. A null `sum` returns to a
 * single rank. */
KRILL_API krill_status krill_solver_set_exchange(krill_solver *solver, int32_t rank, int32_t ranks,
                                                 int64_t ghosts, krill_halo_exchange *exchange,
                                                 int32_t memory, krill_global_sum *sum, void *user);

/* Stands in for a collective call that this rank cannot make: for a set-up if `is_setup` is not 0,
 * else for any other. That call then fails on every rank, as this does, with the error `status` and
 * the `message`, which may be krill_message(). Language bindings use it for the faults that they
 * find themselves. */
KRILL_API krill_status krill_solver_decline(krill_solver *solver, int32_t is_setup, int32_t status,
                                            const char *message);

#ifdef __cplusplus
}
#endif

#endif
