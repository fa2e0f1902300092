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

/* The ranks' cells are neighbours in a box, and then in lists. Then they are one unknown. */
static void number_locally(krill_solver *solver, int rank) {
    const int64_t corner[] = {rank, 0, 0};
    const int32_t other[] = {1 - rank}, first[] = {0}, start[] = {0, 1}, both[] = {0, 2};
    const double row[] = {2, -1}, one[] = {1};
    const krill_array off = KRILL_ARRAY(row + 1, 1),
                      parts[] = {KRILL_ARRAY(row, 1), off, off, off, off};
    double x[] = {0};
    for (int way = 0; way < 4; way++) {
        if (way == 1)
            CALL(krill_solver_set_neighbours(solver, 1, ALL(other), ALL(start), ALL(first),
                                             ALL(start), krill_no_array()));
        if (way == 2)
            CALL(krill_solver_set_shared_rows(solver, 1, ALL(other), ALL(start), ALL(first)));
        if (way == 3) CALL(krill_solver_set_global_numbers(solver, 1, ALL(first)));
        if (way == 0)
            CALL(krill_solver_setup_box(solver, corner, 1, 1, 1, 0, 5, parts, NULL));
        else
            CALL(krill_solver_setup(solver, 1, 1, way == 1 ? ALL(both) : ALL(start), ALL(start),
                                    ALL(row), NULL));
        CALL(krill_solver_solve(solver, ALL(one), ALL(x), NULL));
        EXPECT(fabs(x[0] - (way < 2 ? 1 : 0.5)) < 1e-6);
    }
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

    CALL(krill_solver_create(&solver));
    CALL(krill_solver_set_communicator(solver, MPI_COMM_WORLD));
    number_locally(solver, rank);
    return MPI_Finalize();
}
