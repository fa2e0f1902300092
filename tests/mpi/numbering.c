/* Neighbour lists, and rows that ranks share. */
#include "tests/mpi/elements.h"

static krill_status set_up_elements(const elements *mesh, const char *options) {
    const matrix_arrays own = csr_arrays(mesh->t->s, mesh->own);
    return krill_solver_setup(mesh->t->solver, mesh->own->n, mesh->own->n, own.rows, own.columns,
                              own.values, options_on_ranks(mesh->t->s, options));
}

static bool finds_solution(const elements *mesh, const number *wanted, bool in_parts) {
    const setting *s = mesh->t->s;
    const int64_t n = mesh->whole->n, rows = mesh->own->n;
    const krill_array b = rows_from(mesh, s->b_place, multiply(mesh->whole, wanted), in_parts);
    const krill_array x = rows_from(mesh, s->x_place, scaled(n, wanted, 0.5), false),
                      b_before = copied_to(HOST, b);
    return ALL_SUCCEED(krill_solver_solve(mesh->t->solver, b, x, &mesh->t->report)) &&
           same_bits(b, b_before) &&
           distance(rows, load(x), load(rows_from(mesh, HOST, wanted, false))) <=
               closeness_of(s) * norm(n, wanted);
}

static void shared_rows_are_summed(const setting *s) {
    for (int by_lists = 0; by_lists < 2; by_lists++) {
        const elements mesh = share_elements(s, tap_small() ? 9 : 30, 1, by_lists);
        const number *wanted = vector_for(s, mesh.whole->n, 3);
        ALL_SUCCEED(set_up_elements(&mesh, by_lists ? "precond=amg coarsest=20" : "precond=ilu"));
        ALL(finds_solution(&mesh, wanted, true));
        ALL(mentions(mesh.t->report.method, "cg"));

        for (int64_t k = 0; k < mesh.own->count; k++) mesh.own->entries[k].value *= -2;
        for (int64_t k = 0; k < mesh.whole->count; k++) mesh.whole->entries[k].value *= -2;
        ALL_SUCCEED(
            krill_solver_update(mesh.t->solver, csr_arrays(s, mesh.own).values, "shared_b=whole"));
        ALL(finds_solution(&mesh, wanted, false));
        const number *product = multiply(mesh.whole, wanted);
        const krill_array y = rows_from(&mesh, s->x_place, wanted, false);
        ALL_SUCCEED(krill_solver_multiply(mesh.t->solver, y, y));
        ALL(distance(mesh.own->n, load(y), load(rows_from(&mesh, HOST, product, false))) <=
            16 * epsilon_of(s->type) * norm(mesh.whole->n, product));
    }
}

static int32_t half_of_each_and_more(void *user, int64_t n, const void *x, void *y) {
    const elements *mesh = user;
    for (int64_t i = 0; i < n; i++)
        ((double *)y)[i] =
            mesh->part[i] == 0.25 && ((const double *)x)[i] == 0 ? 1 : ((const double *)x)[i] / 2;
    return 0;
}

static void shared_rows_take_triangles_null_vectors_and_callbacks(const setting *s) {
    elements mesh = share_elements(s, tap_small() ? 9 : 20, 0, true);
    const int64_t n = mesh.whole->n;
    const number *ones = constant_vector(n, 1),
                 *wanted = without_span(n, vector_for(s, n, 3), 1, ones);
    int64_t kept = 0;
    for (const entry *e = mesh.own->entries; e < mesh.own->entries + mesh.own->count; e++)
        if (e->column <= e->row) mesh.own->entries[kept++] = *e;
    mesh.own->count = kept;
    ALL_SUCCEED(set_up_elements(&mesh, "stored=lower precond=amg nullspace=constant"));
    ALL(finds_solution(&mesh, wanted, true));
    ALL_SUCCEED(krill_solver_configure(mesh.t->solver, "nullspace=none precond=auto"));
    ALL_SUCCEED(
        krill_solver_set_null_space(mesh.t->solver, 1, rows_from(&mesh, HOST, ones, false)));
    ALL(finds_solution(&mesh, wanted, true));
    ALL_SUCCEED(krill_solver_set_preconditioner(mesh.t->solver, half_of_each_and_more,
                                                KRILL_HOST_MEMORY, &mesh));
    ALL(finds_solution(&mesh, wanted, true));
    ALL_FAIL(krill_solver_setup_operator(mesh.t->solver, mesh.own->n, s->type,
                                         half_of_each_and_more, KRILL_HOST_MEMORY, &mesh,
                                         options_on_ranks(s, "")),
             rank_count() > 1 ? KRILL_ERROR_STATE : KRILL_SUCCESS,
             rank_count() > 1 ? "shared rows need a matrix" : "");
}

/* Every rank has a copy of one unknown, and lists it only for the next and the one before. */
static void a_row_is_shared_through_other_ranks(const setting *s) {
    const trial *t = new_trial(s);
    const int32_t ranks[] = {this_rank() - 1, this_rank() + 1}, starts[] = {0, 1, 2},
                  rows[] = {0, 0};
    const int skipped = this_rank() == 0, count = 2 - skipped - is_last_rank();
    EXPECT_SUCCESS(krill_solver_set_communicator(t->solver, MPI_COMM_WORLD));
    EXPECT_SUCCESS(krill_solver_set_shared_rows(t->solver, count,
                                                KRILL_ARRAY(ranks + skipped, count),
                                                KRILL_ARRAY(starts, 3), KRILL_ARRAY(rows, 2)));
    const double a = this_rank() + 1, b = 3 * a;
    double x = 0;
    ALL_SUCCEED(krill_solver_setup(t->solver, 1, 1, KRILL_ARRAY(starts, 2), KRILL_ARRAY(rows, 1),
                                   KRILL_SCALAR(&a), text("backend=%s", s->backend)));
    ALL_SUCCEED(krill_solver_solve(t->solver, KRILL_ARRAY(&b, 1), KRILL_ARRAY(&x, 1), NULL));
    ALL(x > 3 - 1e-9 && x < 3 + 1e-9);
}

/* A ring, of which each rank has four unknowns. A lone rank is its own neighbour twice. */
typedef struct ring {
    int32_t ranks[2], starts[3], sent[2], ghosts[2];
} ring;

static ring usual_ring(void) {
    const int before = (this_rank() + rank_count() - 1) % rank_count(),
              after = (this_rank() + 1) % rank_count();
    return before == after ? (ring){{before, after}, {1, 2, 3}, {0, 3}, {5, 4}}
                           : (ring){{before, after}, {1, 2, 3}, {0, 3}, {4, 5}};
}

static krill_status set_up_ring(const trial *t, ring lists) {
    static const int32_t starts[] = {0, 3, 6, 9, 12},
                         columns[] = {4, 0, 1, 0, 1, 2, 1, 2, 3, 2, 3, 5};
    static const double values[] = {-1, 5, -2, -1, 5, -2, -1, 5, -2, -1, 5, -2};
    EXPECT_SUCCESS(krill_solver_set_neighbours(
        t->solver, 2, KRILL_ARRAY(lists.ranks, 2), KRILL_ARRAY(lists.starts, 3),
        KRILL_ARRAY(lists.sent, 2), KRILL_ARRAY(lists.starts, 3), KRILL_ARRAY(lists.ghosts, 2)));
    return krill_solver_setup(t->solver, 4, 6, KRILL_ARRAY(starts, 5), KRILL_ARRAY(columns, 12),
                              KRILL_ARRAY(values, 12), options_on_ranks(t->s, "base=0"));
}

static void neighbour_lists_may_be_periodic_and_are_checked(const setting *s) {
    trial *t = new_trial(s);
    const krill_array none = krill_no_array();
    EXPECT_ERROR(krill_solver_set_neighbours(t->solver, 0, none, none, none, none, none),
                 KRILL_ERROR_STATE, "needs a communicator first");
    EXPECT_SUCCESS(krill_solver_set_communicator(t->solver, MPI_COMM_WORLD));
    const int64_t n = 4 * (int64_t)rank_count();
    matrix *whole = copy_matrix(tridiagonal(n, -1, 5, -2), 2);
    add_entry(whole, 0, n - 1, -1);
    add_entry(whole, n - 1, 0, -2);
    ALL_SUCCEED(set_up_ring(t, usual_ring()));
    ALL(holds_rows_of(t, whole, 4 * (int64_t)this_rank(), 4, NULL));

    ring faulty[] = {usual_ring(), usual_ring(), usual_ring(), usual_ring(), usual_ring()};
    faulty[0].ranks[1] = rank_count();
    faulty[1].sent[0] = 4;
    faulty[2].ghosts[0] = faulty[2].ghosts[1];
    faulty[3].ghosts[0] = 3;
    faulty[4].ranks[0] = this_rank();
    const char *const words[] = {"a neighbour is rank", "has row 4, outside 0 to 3", "twice",
                                 "each ghost from 4 to 5 once, but have 3",
                                 "the lists do not match"};
    for (int f = 0; f < COUNT(faulty) - (rank_count() == 1); f++)
        ALL_FAIL(set_up_ring(t, is_last_rank() ? faulty[f] : usual_ring()),
                 f < 4 ? KRILL_ERROR_INDEX : KRILL_ERROR_SIZE, words[f]);
    const int32_t falling[] = {1, 3, 2};
    EXPECT_ERROR(krill_solver_set_shared_rows(t->solver, 2, KRILL_ARRAY(falling, 2),
                                              KRILL_ARRAY(falling, 3), none),
                 KRILL_ERROR_INDEX, "falls from 3 to 2");
    ALL(holds_rows_of(t, whole, 4 * (int64_t)this_rank(), 4, NULL));
}

static void ranks_must_number_in_one_way(const setting *s) {
    const elements mesh = share_elements(s, 9, 1, false);
    const int64_t rows = mesh.own->n + is_last_rank();
    EXPECT_SUCCESS(krill_solver_set_global_numbers(mesh.t->solver, rows,
                                                   KRILL_ARRAY(SCRATCH(int32_t, rows + 1), rows)));
    ALL_FAIL(set_up_elements(&mesh, ""), KRILL_ERROR_SIZE, "global numbers, but the matrix has");
    const krill_array none = krill_no_array();
    if (is_last_rank())
        EXPECT_SUCCESS(krill_solver_set_shared_rows(mesh.t->solver, 0, none, none, none));
    if (rank_count() > 1) ALL_FAIL(set_up_elements(&mesh, ""), KRILL_ERROR_OPTION, "shared rows");
}

int numbering_tests(const test **tests) {
    static const test table[] = {
        TEST(shared_rows_are_summed, EVERY_TYPE),
        TEST(shared_rows_take_triangles_null_vectors_and_callbacks, ONE_SETTING),
        TEST(a_row_is_shared_through_other_ranks, ONE_SETTING),
        TEST(neighbour_lists_may_be_periodic_and_are_checked, ONE_SETTING),
        TEST(ranks_must_number_in_one_way, ONE_SETTING),
    };
    *tests = table;
    return COUNT(table);
}
