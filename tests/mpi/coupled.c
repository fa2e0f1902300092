/* Splits and the direct solver across ranks, beside the same on one process. */
#include "tests/support/coupled.h"
#include "tests/mpi/share.h"

#include <inttypes.h>

static int64_t side(void) {
    return tap_small() ? 12 : 24;
}

static bool solves_within(share *h, int64_t iterations) {
    const number *x = vector_for(h->t->s, h->n, 1);
    const bool has_converged = solve_share(h, multiply(h->t->a, x)) == KRILL_REASON_CONVERGED;
    describe_step(
        text("%" PRId64 " iterations, against %" PRId64, h->t->report.iterations, iterations));
    return has_converged && h->t->report.iterations <= iterations &&
           distance(h->n, h->whole_x, x) <= 1e-4 * norm(h->n, x);
}

static int64_t serial_iterations(const setting *s, const matrix *a, const char *options) {
    trial *t = set_up(s, a, options);
    EXPECT(solve(t, multiply(a, vector_for(s, a->n, 1)), NULL) == KRILL_REASON_CONVERGED);
    return t->report.iterations;
}

/* The cuts leave some ranks with one field alone, and some with no rows. */
static void saddle_points_take_about_the_serial_iterations(const setting *s) {
    const matrix *stokes = staggered_stokes(side(), 100, 0);
    const struct {
        const matrix *a;
        const char *options;
    } cases[] = {{stokes, ""},
                 {renumbered(stokes, scattered_places(stokes->n)), "schur=lsc"},
                 {staggered_stokes(side(), 1, 100), "schur=explicit"},
                 {tied_membranes(side()), ""}};
    for (int c = 0; c < COUNT(cases); c++) {
        const char *options = text("factor_memory=0 reuse=refresh %s", cases[c].options);
        const int64_t most = serial_iterations(s, cases[c].a, options) * (c == 1 ? 3 : 2);
        share *h = set_up_share(s, cases[c].a, (cut)(c % CUTS), (way)(c % 2), options);
        ALL(solves_within(h, most) && ran(h->t, "gmres", "split"));
        ALL_SUCCEED(update_share(h, cases[c].a, NULL));
        ALL(solves_within(h, most));
    }
}

static void labels_and_a_schur_matrix_are_given_by_rank(const setting *s) {
    const matrix *a = staggered_stokes(side(), 100, 0);
    const int64_t velocities = a->n - side() * side();
    share *h = set_up_share(s, a, UNEVEN, ROWS_IN_CSR, "precond=split");
    const int64_t first = h->first > velocities ? h->first - velocities : 0;
    const int64_t end = h->first + h->rows > velocities ? h->first + h->rows - velocities : 0;
    const int64_t sizes[] = {h->rows - (end - first), end - first};
    ALL_FAIL(
        krill_solver_set_field_sizes(h->t->solver, is_last_rank() ? 1 : 2, KRILL_ARRAY(sizes, 2)),
        KRILL_ERROR_SIZE, "fields were given for");
    ALL_SUCCEED(krill_solver_set_field_sizes(h->t->solver, 2, KRILL_ARRAY(sizes, 2)));
    const matrix *mass = pressure_mass(side(), 100);
    matrix *own = empty_matrix(end - first, end - first);
    for (int64_t i = first; i < end; i++) add_entry(own, i - first, i, mass->entries[i].value);
    const matrix_arrays arrays = csr_arrays(s, own);
    ALL_SUCCEED(
        krill_solver_set_schur(h->t->solver, own->n, arrays.rows, arrays.columns, arrays.values));
    ALL(solves_within(h, 70));
}

/* No cut may pass through a cell. */
static void cpr_and_sweeps_work_by_every_way_in(const setting *s) {
    const matrix *a =
        water_flood(2 * (int64_t)rank_count() + (rank_count() < 6 ? 6 * rank_count() : 0));
    const int64_t most = 2 * serial_iterations(s, a, "split=cpr block=2");
    ALL(solves_within(set_up_share(s, a, EVEN, ROWS_IN_CSR, "split=cpr block=2"), most));
    ALL(solves_within(set_up_share(s, a, EVEN, OWN_EXCHANGE, "split=cpr block=2"), 1000));
    const matrix *dominant = filled(s, mesh_pattern(20 * (int64_t)rank_count()), GENERAL);
    for (int in = 0; in < WAYS; in++)
        ALL(solves_within(set_up_share(s, dominant, EVEN, (way)in, "fields=2/1"), 15));
    const matrix *flow = stabilized_stokes(8);
    ALL(solves_within(set_up_share(s, renumbered(flow, interleaved_places(flow->n, 3)), EVEN,
                                   OWN_EXCHANGE, "precond=split"),
                      500));
}

static void the_direct_solver_takes_each_ranks_block(const setting *s) {
    if (!needs_direct()) return;
    /* One cut of a chain is a change of rank two. */
    const matrix *chain = tridiagonal(200, -1, 2, -1);
    for (int in = 0; in < WAYS; in++)
        ALL(solves_within(set_up_share(s, chain, (cut)in, (way)in, "precond=direct"),
                          2 * (int64_t)rank_count() + 1));
    const matrix *a = laplacian(star_grid_pattern(tap_small() ? 3375 : 8000), 0.001L);
    ALL(solves_within(set_up_share(s, a, UNEVEN, ROWS_IN_CSR, "precond=amg coarsest=2000"), 16));
}

int coupled_tests(const test **tests) {
    static const test table[] = {
        TEST(saddle_points_take_about_the_serial_iterations, ONE_SETTING),
        TEST(labels_and_a_schur_matrix_are_given_by_rank, ONE_SETTING),
        TEST(cpr_and_sweeps_work_by_every_way_in, ONE_SETTING),
        TEST(the_direct_solver_takes_each_ranks_block, ONE_SETTING),
    };
    *tests = table;
    return COUNT(table);
}
