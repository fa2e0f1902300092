/* Every call of libkrill_mpi, on T. The first of two ranks has two rows, and the second has one. */
#include "expect.h"

#include <krill/mpi.h>

static void solve_and_destroy(krill_solver *solver, int rank) {
    const int first = 2 * rank, n = 2 - rank, from = starts[first];
    const int entries = starts[first + n] - from;
    double x[2] = {0};
    CALL(krill_solver_setup_coo(solver, n, entries, KRILL_ARRAY(rows + from, entries),
                                KRILL_ARRAY(columns + from, entries),
                                KRILL_ARRAY(values + from, entries), NULL));
    CALL(krill_solver_solve(solver, KRILL_ARRAY(b + first, n), ALL(x), NULL));
    EXPECT(fabs(x[0] - (first + 1)) < 1e-6);
    CALL(krill_solver_destroy(&solver));
}

int main(void) {
    int rank = 0;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    krill_solver *solver = NULL;
    CALL(krill_solver_create(&solver));
    CALL(krill_solver_set_communicator(solver, MPI_COMM_WORLD));
    solve_and_destroy(solver, rank);

    CALL(krill_solver_create(&solver));
    CALL(krill_solver_set_fortran_communicator(solver, MPI_Comm_c2f(MPI_COMM_WORLD)));
    solve_and_destroy(solver, rank);
    return MPI_Finalize();
}
