/* Where the caller's own stream and code enter a solver.
 *
 * The setters may be called before or after set-up, and their effect outlasts it. A null function
 * removes the hook. `user` is passed back untouched. A callback runs on the thread that called the
 * library, and all but the logger in the caller's floating-point environment. It may use other
 * solvers, but not this one.
 */
#ifndef KRILL_HOOKS_H
#define KRILL_HOOKS_H

#include <krill/solver.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Queues all later work on a hipStream_t or cudaStream_t of the caller's, or on the default stream
 * if it is null, so that arrays which earlier work on that stream writes need no waiting for. Calls
 * still return only when their own work is complete. */
KRILL_API krill_status krill_solver_set_stream(krill_solver *solver, void *stream);

/* Called with the starting residual as iteration 0, then after each iteration with the method's
 * own, in the report's units. A result other than 0 ends the solve, as KRILL_REASON_STOPPED unless
 * x passes the test. */
typedef int32_t krill_monitor(void *user, int64_t iteration, double residual);
KRILL_API krill_status krill_solver_set_monitor(krill_solver *solver, krill_monitor *monitor,
                                                void *user);

/* Takes each line that the option `log` asks for, with no line end, in place of standard error. */
typedef void krill_logger(void *user, const char *line);
KRILL_API krill_status krill_solver_set_logger(krill_solver *solver, krill_logger *logger,
                                               void *user);

/* Sets all n elements of y to a fixed linear function of x. They are consecutive, and of the
 * solver's type. A result other than 0 ends the call with KRILL_ERROR_CALLBACK. */
typedef int32_t krill_linear_map(void *user, int64_t n, const void *x, void *y);

/* Where a krill_linear_map wants x and y. They are copied if the solver works elsewhere. On the
 * device, x is complete when the callback starts, and the callback must finish y, or queue that
 * work on the solver's stream (the default stream, unless one was set). */
typedef enum krill_memory { KRILL_HOST_MEMORY = 0, KRILL_DEVICE_MEMORY = 1 } krill_memory;

/* Sets the solver up for y = A x on n unknowns of a krill_type, with no matrix. Here `backend=auto`
 * follows `memory`, `method=auto` is BiCGStab, and Jacobi, updates, transposed solves and
 * krill_solver_write are errors. The function may change between solves. */
KRILL_API krill_status krill_solver_setup_operator(krill_solver *solver, int64_t n, int32_t type,
                                                   krill_linear_map *product, int32_t memory,
                                                   void *user, const char *options);

/* y = M x, with M near the inverse of A, and Hermitian definite for CG. It is `precond=callback`,
 * which `precond=auto` then chooses. */
KRILL_API krill_status krill_solver_set_preconditioner(krill_solver *solver,
                                                       krill_linear_map *preconditioner,
                                                       int32_t memory, void *user);

/* For a code with its own Krylov loop: y = A x, and y = M x with the preconditioner in force. x and
 * y are as b and x of krill_solver_solve. */
KRILL_API krill_status krill_solver_multiply(krill_solver *solver, krill_array x, krill_array y);
KRILL_API krill_status krill_solver_precondition(krill_solver *solver, krill_array x,
                                                 krill_array y);

#ifdef __cplusplus
}
#endif

#endif
