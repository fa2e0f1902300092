/* The solver: set it up once, then update the values and solve as often as needed.
 *
 * Every array may be in host or device memory. The library neither changes nor keeps the caller's
 * matrix arrays. Device arrays must be complete, or be written by work on the default stream or on
 * the one given to krill_solver_set_stream; on return the call's own work is complete. One thread
 * at a time may use a solver.
 *
 * `options` is a string of key=value words, or null for none. A call that fails on its input leaves
 * the solver and the caller's arrays as they were. */
#ifndef KRILL_SOLVER_H
#define KRILL_SOLVER_H

#include <krill/array.h>
#include <krill/context.h>
#include <krill/matrix.h>
#include <krill/status.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct krill_solver krill_solver;

/* Why a solve ended. */
typedef enum krill_reason {
    KRILL_REASON_CONVERGED = 1,      /* b - Ax, recomputed from the returned x, passed the test */
    KRILL_REASON_MAX_ITERATIONS = 2, /* `maxit` iterations were not enough */
    KRILL_REASON_STAGNATED = 3,      /* the true residual stopped falling */
    KRILL_REASON_DIVERGED = 4,       /* the residual grew past all use */
    KRILL_REASON_BREAKDOWN = 5,      /* the method met a zero divisor that restarts did not cure */
    KRILL_REASON_INDEFINITE = 6,     /* CG failed, and the matrix is not definite */
    KRILL_REASON_NON_FINITE = 7,     /* a NaN or an infinity in b, in x or in the iteration */
    KRILL_REASON_STOPPED = 8,        /* the caller stopped the solve */
    KRILL_REASON_ERROR = 9           /* bad input or a failed device */
} krill_reason;

enum { KRILL_NAME_SIZE = 16, KRILL_UNMET_SIZE = 32, KRILL_MESSAGE_SIZE = 512 };

/* The outcome of one solve. It needs no initialization. Its size never changes: new fields come
 * out of `reserved`. All text ends with a zero byte. */
typedef struct krill_report {
    int32_t converged; /* 1 if the reason is KRILL_REASON_CONVERGED, else 0 */
    int32_t reason;    /* a krill_reason */
    int64_t iterations;
    double initial_residual; /* |b - Ax| / |b|, in the chosen norm, for the starting guess; 0 if b =
                                0 */
    double residual;         /* the same for the x that is returned */
    double setup_seconds;    /* the latest setup or update */
    double solve_seconds;    /* this solve, transfers included */
    double transfer_seconds; /* the part of it that moved b and x between host and device */
    int64_t peak_bytes;      /* the most that the solver has held in its back end's memory */
    char backend[KRILL_NAME_SIZE]; /* what ran last, as option values; "" if nothing did */
    char method[KRILL_NAME_SIZE];
    char precond[KRILL_NAME_SIZE];
    char message[KRILL_MESSAGE_SIZE];
    double removed; /* the 2-norm of the part of b that no x can match, over that of b */

    /* Where to look when a solve fails. Rows count from the option `base`, through all ranks, and
     * one below that stands for none. */
    double initial_absolute_residual, absolute_residual; /* |b - Ax| itself, in the chosen norm */
    double scaled_residual;  /* `residual` with every equation on one scale */
    double largest_residual; /* the largest magnitude in b - Ax */
    double largest_change;   /* the same in what the last iteration added to x */
    int64_t largest_residual_row, largest_change_row;
    int32_t unchanged;            /* 1 if x is still the guess, else 0 */
    int32_t at_floor;             /* 1 if the residual is no more than rounding leaves, else 0 */
    char unmet[KRILL_UNMET_SIZE]; /* the tests that x fails: rtol, atol, scaled, dxtol, minit */
    int64_t reserved[37];
} krill_report;

/* The name of a krill_reason, such as "max_iterations", or "unknown". */
KRILL_API const char *krill_reason_name(int32_t reason);

/* Makes a solver that is not yet set up. */
KRILL_API krill_status krill_solver_create(krill_solver **solver);

/* Frees a solver and sets *solver to null. Harmless if it is null already. */
KRILL_API krill_status krill_solver_destroy(krill_solver **solver);

/* Says whether messages count from 0 or 1 until the first set-up, from which on they follow the
 * option `base`. It concerns arrays that are given early, such as coordinates. The default is 0. */
KRILL_API krill_status krill_solver_set_base(krill_solver *solver, int32_t base);

/* 1 if the solver is set up; 0 if not, or if it is null. */
KRILL_API int32_t krill_solver_ready(const krill_solver *solver);

/* Sets the solver up for a square matrix in CSR form, replacing its matrix and all its options.
 * `row_start` has rows + 1 elements. A row's columns may come in any order, and duplicates are
 * summed. Each index array is KRILL_INT32 or KRILL_INT64, counted from the option `base` (0 by
 * default). The type of `values` is the type of every later array of values, b and x.
 *
 * KRILL_ERROR_INDEX and KRILL_ERROR_VALUE name the first row at fault. */
KRILL_API krill_status krill_solver_setup(krill_solver *solver, int64_t rows, int64_t cols,
                                          krill_array row_start, krill_array columns,
                                          krill_array values, const char *options);

/* The same for an n by n matrix given as `entries` coordinate entries in any order. */
KRILL_API krill_status krill_solver_setup_coo(krill_solver *solver, int64_t n, int64_t entries,
                                              krill_array rows, krill_array columns,
                                              krill_array values, const char *options);

/* Takes new values, in the order given to setup, and does to the preconditioner what the option
 * `reuse` says. Options act as in krill_solver_configure. After a failure the old matrix is in
 * force, and the next solve remakes its preconditioner if that was lost. */
KRILL_API krill_status krill_solver_update(krill_solver *solver, krill_array values,
                                           const char *options);

/* Changes the options that are named and keeps the others. Changing `backend`, `device`,
 * `gpu_aware`, `transport`, `stored`, `block` or `base` takes a new setup. */
KRILL_API krill_status krill_solver_configure(krill_solver *solver, const char *options);

/* Solves Ax = b, from the guess in x unless `guess=zero`, which the solver improves from its last
 * few solutions unless `recycle=0`. It is one system whatever the ranks of b
 * and x. Returns KRILL_SUCCESS only if the solve converged. If it ran and did not, it returns
 * KRILL_NOT_CONVERGED with the best x that was verified, which may be the guess. A solve may
 * allocate, and fail as a set-up does. `report` may be null, and is filled whatever the status. */
KRILL_API krill_status krill_solver_solve(krill_solver *solver, krill_array b, krill_array x,
                                          krill_report *report);

/* Solves `count` systems. The last dimension of b and of x, of rank 2 or more, numbers the systems
 * and has extent `count`. `reports` is null or has `count` elements. A system that does not
 * converge does not stop the rest. The status and its message are those of the first that failed.
 * It neither uses nor keeps earlier solutions. Where that is faster, it solves up to 16 in
 * lockstep, and the last digits may then differ from those of krill_solver_solve. */
KRILL_API krill_status krill_solver_solve_many(krill_solver *solver, int64_t count, krill_array b,
                                               krill_array x, krill_report *reports);

/* Solves op(A) x = b, where `operation` is KRILL_AS_IS, KRILL_TRANSPOSE or KRILL_ADJOINT, and is as
 * krill_solver_solve in all else. Unless op(A) is A, the first such call makes a transposed copy of
 * the matrix, which later calls reuse and refresh. The null vectors serve, conjugated for the
 * transpose, and a preconditioner callback is then an error. */
KRILL_API krill_status krill_solver_solve_transposed(krill_solver *solver, int32_t operation,
                                                     krill_array b, krill_array x,
                                                     krill_report *report);

/* Declares `count` independent vectors, which are copied, to span the null space of the matrix,
 * until the next set-up; 0 removes them. `vectors` is as b of krill_solver_solve_many, or for one
 * vector as b of krill_solver_solve. They act as `nullspace=constant` does, and in its place: the
 * part of b that no x can match is removed, residuals are against what is left, and x has no null
 * part. A vector that is not null is KRILL_ERROR_VALUE, here or in the solve after an update. */
KRILL_API krill_status krill_solver_set_null_space(krill_solver *solver, int64_t count,
                                                   krill_array vectors);

/* The residuals of the latest solve in the report's units: the starting one, then one for each
 * iteration, up to 2^20 in all. The first and the last are true residuals, and the rest the
 * method's own. Sets *count to how many there are, and unless `residuals` is krill_no_array(),
 * copies them to that real64 array. */
KRILL_API krill_status krill_solver_history(krill_solver *solver, krill_array residuals,
                                            int64_t *count);

/* Writes the matrix, b, the guess x, any null vectors and the options in force to files whose names
 * start with `prefix`, which `krill-solve --replay PREFIX` solves as this solver would. */
KRILL_API krill_status krill_solver_write(krill_solver *solver, const char *prefix, krill_array b,
                                          krill_array x);

/* Set-up from CSR, one solve and destruction in one call. */
KRILL_API krill_status krill_solve(int64_t n, krill_array row_start, krill_array columns,
                                   krill_array values, krill_array b, krill_array x,
                                   krill_report *report, const char *options);

#ifdef __cplusplus
}
#endif

#endif
