/* The parts of the benchmark of field systems across ranks. */
#ifndef KRILL_TESTS_BENCH_MPI_BENCH_H
#define KRILL_TESTS_BENCH_MPI_BENCH_H

#include "tests/bench/field/field.h"

#include <krill/mpi.h>

/* All solves go from zero to this true relative residual. */
#define TOLERANCE 1e-6

_Noreturn void give_up(const char *why);
void *zeroed(int64_t count, size_t size);

/* How the nodes are dealt to the ranks. COMPACT bisects breadth-first searches, much as a
 * partitioner would. LAYERS slices one such search. UNEVEN is COMPACT with shares that grow with
 * the rank. SCATTERED deals runs of four nodes in turn, which cuts nearly every link. */
typedef enum cut { COMPACT, LAYERS, UNEVEN, SCATTERED, CUTS } cut;
extern const char *const cut_names[CUTS];

/* One rank's rows, with global columns, in a numbering that goes through the ranks in order. */
typedef struct share {
    MPI_Comm communicator;
    field_traits traits;
    model_problem own;
    int64_t first;
    int64_t *order; /* the system's number for each global row */
    const model_problem *whole;
    double *x;
} share;

share take_share(const model_problem *whole, field_traits traits, cut how, MPI_Comm communicator);
void free_share(share *of);

/* Whether x, from all ranks, has a true residual within the tolerance, give or take rounding. */
bool is_solved(const share *of);

/* Seconds, from a barrier to the slowest rank's end. */
typedef struct timing {
    double setup, solve;
    int64_t iterations;
} timing;

double seconds_for_all(MPI_Comm communicator);

/* The peer has so many settings, or none if the benchmark was built without it. */
extern const int hypre_settings;
const char *hypre_setting_name(int setting);
timing time_hypre(const share *of, int setting);

#endif
