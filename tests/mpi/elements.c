#include "tests/mpi/elements.h"

/* Patches of elements go to the ranks in turn, so that up to four meet at a node. One rank of many
 * gets none. */
static int rank_of(int64_t x, int64_t y) {
    const int rank = (int)((x / 4 + 2 * (y / 3)) % rank_count());
    return rank == 5 ? 0 : rank;
}

static bool has_node(int rank, int64_t side, int64_t node) {
    for (int corner = 0; corner < 4; corner++) {
        const int64_t x = node % side - corner % 2, y = node / side - corner / 2;
        if (x >= 0 && y >= 0 && x < side - 1 && y < side - 1 && rank_of(x, y) == rank) return true;
    }
    return false;
}

static void list_shared_rows(const elements *mesh, int64_t side, const int64_t *local) {
    int32_t *ranks = SCRATCH(int32_t, rank_count()), *starts = SCRATCH(int32_t, rank_count() + 1);
    int64_t *rows = SCRATCH(int64_t, 4 * side * side);
    int32_t count = 0, listed = 0;
    for (int rank = rank_count() - 1; rank >= 0; rank--) {
        for (int64_t node = 0; rank != this_rank() && node < side * side; node++)
            if (local[node] >= 0 && has_node(rank, side, node))
                rows[listed++] = local[node] + mesh->t->s->base;
        if (listed == starts[count]) continue;
        ranks[count++] = rank;
        starts[count] = listed;
    }
    EXPECT_SUCCESS(krill_solver_set_shared_rows(mesh->t->solver, count, KRILL_ARRAY(ranks, count),
                                                KRILL_ARRAY(starts, count + 1),
                                                KRILL_ARRAY(rows, listed)));
}

static void assemble(elements *mesh, int64_t side, double shift, const int64_t *local) {
    for (int64_t element = 0; element < side * side; element++) {
        const int64_t x = element % side, y = element / side;
        if (x == side - 1 || y == side - 1) continue;
        for (int k = 0; k < 16; k++) {
            const int i = k / 4, j = k % 4;
            const int64_t row = element + i % 2 + i / 2 * side,
                          column = element + j % 2 + j / 2 * side;
            const double value = (1 + (double)(element % 3)) * (i == j       ? 4 + shift
                                                                : i + j == 3 ? -2
                                                                             : -1);
            add_entry(mesh->whole, row, column, value);
            if (rank_of(x, y) == this_rank())
                add_entry(mesh->own, local[row], local[column], value);
        }
    }
}

elements share_elements(const setting *s, int64_t side, double shift, bool by_lists) {
    const int64_t n = side * side;
    elements mesh = {new_trial(s), empty_matrix(n, 16 * n), empty_matrix(0, 16 * n),
                     SCRATCH(int64_t, n), SCRATCH(number, n)};
    int64_t *local = SCRATCH(int64_t, n), *names = SCRATCH(int64_t, n);
    for (int64_t node = n - 1; node >= 0; node--) {
        local[node] = has_node(this_rank(), side, node) ? mesh.own->n++ : -1;
        if (local[node] < 0) continue;
        mesh.row_of[local[node]] = node;
        names[local[node]] = 1000003 * node - 7;
        int before = 0, after = 0;
        for (int rank = 0; rank < rank_count(); rank++)
            if (rank != this_rank() && has_node(rank, side, node))
                ++*(rank < this_rank() ? &before : &after);
        mesh.part[local[node]] = before > 0 ? 0.25 : 1 - 0.25 * after;
    }
    assemble(&mesh, side, shift, local);
    EXPECT_SUCCESS(krill_solver_set_communicator(mesh.t->solver, MPI_COMM_WORLD));
    if (by_lists)
        list_shared_rows(&mesh, side, local);
    else
        EXPECT_SUCCESS(krill_solver_set_global_numbers(mesh.t->solver, mesh.own->n,
                                                       KRILL_ARRAY(names, mesh.own->n)));
    return mesh;
}

krill_array rows_from(const elements *mesh, place where, const number *whole, bool in_parts) {
    number *own = SCRATCH(number, mesh->own->n + 1);
    for (int64_t i = 0; i < mesh->own->n; i++)
        own[i] = whole[mesh->row_of[i]] * (in_parts ? mesh->part[i] : 1);
    return store(where, mesh->t->s->type, mesh->own->n, own);
}
