/* Iteration counts on the model problems and on real matrices, against those of one rank. */
#include "examples/model_problems.h"
#include "tests/mpi/share.h"

#include <math.h>
#include <stdlib.h>

/* A real system, whole on every rank. */
typedef struct whole_system {
    const char *name;
    model_problem m;
    int64_t nodes;
    int32_t *node, *direction; /* of each row, if they are to be given */
} whole_system;

static void destroy_model(void *made) {
    model_problem_destroy(&((whole_system *)made)->m);
}

static const whole_system *model(const char *name) {
    whole_system *made = scratch_with(1, sizeof *made, destroy_model);
    made->name = name;
    const char *why_not = model_problem_create(name, &made->m);
    if (why_not) tap_bail("%s", why_not);
    return made;
}

/* A body with one unknown left out of each node on its last face. Ranks may then share a node. */
static const whole_system *on_rollers(const char *name, bool is_mapped) {
    whole_system *made = (whole_system *)model(name);
    model_problem *m = &made->m;
    int32_t *kept_as = SCRATCH(int32_t, m->rows), *origin = SCRATCH(int32_t, m->rows), rows = 0;
    for (int32_t row = 0; row < m->rows; row++) {
        const bool is_fixed = row % 3 == 1 && m->coordinates[row] == m->coordinates[m->rows - 2];
        kept_as[row] = is_fixed ? -1 : rows;
        if (!is_fixed) origin[rows++] = row;
    }
    made->nodes = m->rows / 3;
    if (is_mapped) made->node = SCRATCH(int32_t, rows);
    made->direction = SCRATCH(int32_t, rows);
    int32_t kept = 0;
    for (int32_t row = 0; row < rows; row++) {
        const int32_t begin = m->row_start[origin[row]], end = m->row_start[origin[row] + 1];
        m->row_start[row] = kept;
        for (int32_t k = begin; k < end; k++) {
            m->values[kept] = m->values[k];
            kept += (m->columns[kept] = kept_as[m->columns[k]]) >= 0;
        }
        m->b[row] = m->b[origin[row]];
        if (is_mapped) made->node[row] = origin[row] / 3;
        made->direction[row] = origin[row] % 3;
    }
    m->row_start[m->rows = rows] = kept;
    m->block = 1;
    return made;
}

/* With b = A * ones. */
static const whole_system *from_file(const char *name) {
    krill_file *file = NULL;
    if (krill_file_open(&file, text("%s/matrices/%s.mtx.gz", getenv("KRILL_TEST_DATA"), name)))
        tap_bail("%s", krill_message());
    whole_system *made = SCRATCH(whole_system, 1);
    const int64_t rows = krill_file_rows(file), entries = krill_file_entries(file);
    *made = (whole_system){.name = name,
                           .m = {.rows = rows,
                                 .entries = entries,
                                 .row_start = SCRATCH(int32_t, rows + 1),
                                 .columns = SCRATCH(int32_t, entries),
                                 .values = SCRATCH(double, entries),
                                 .b = SCRATCH(double, rows),
                                 .block = 1}};
    const model_problem *m = &made->m;
    EXPECT_SUCCESS(krill_file_get_csr(file, 0, KRILL_ARRAY(m->row_start, rows + 1),
                                      KRILL_ARRAY(m->columns, entries),
                                      KRILL_ARRAY(m->values, entries)));
    krill_file_close(&file);
    for (int64_t row = 0; row < rows; row++)
        for (int32_t k = m->row_start[row]; k < m->row_start[row + 1]; k++)
            m->b[row] += m->values[k];
    return made;
}

/* Solves for the rows from `first` to `end`, which go to their place in x. */
static int64_t iterations_on(MPI_Comm communicator, const whole_system *of, int64_t first,
                             int64_t end, const char *options, double *x) {
    const model_problem *m = &of->m;
    const int64_t rows = end - first, skipped = m->row_start[first];
    const int64_t entries = m->row_start[end] - skipped;
    int64_t *starts = SCRATCH(int64_t, rows + 1);
    for (int64_t i = 0; i <= rows; i++) starts[i] = m->row_start[first + i] - skipped;
    krill_solver *solver = NULL;
    krill_report report;
    EXPECT_SUCCESS(krill_solver_create(&solver));
    EXPECT_SUCCESS(krill_solver_set_communicator(solver, communicator));
    if (of->node) {
        EXPECT_SUCCESS(krill_solver_set_nodes(solver, rows, KRILL_ARRAY(of->node + first, rows),
                                              KRILL_ARRAY(of->direction + first, rows)));
        EXPECT_SUCCESS(krill_solver_set_coordinates(solver, 3, of->nodes,
                                                    KRILL_ARRAY(m->coordinates, 3 * of->nodes)));
    }
    if (m->coordinates && !of->direction)
        EXPECT_SUCCESS(krill_solver_set_coordinates(solver, 3, rows / 3,
                                                    KRILL_ARRAY(m->coordinates + first, rows)));
    EXPECT_SUCCESS(krill_solver_setup(solver, rows, m->rows, KRILL_ARRAY(starts, rows + 1),
                                      KRILL_ARRAY(m->columns + skipped, entries),
                                      KRILL_ARRAY(m->values + skipped, entries), options));
    EXPECT_SUCCESS(krill_solver_solve(solver, KRILL_ARRAY(m->b + first, rows),
                                      KRILL_ARRAY(x + first, rows), &report));
    const int64_t iterations = report.iterations;
    if (communicator == MPI_COMM_WORLD && mentions(options, "reuse=refresh")) {
        EXPECT_SUCCESS(
            krill_solver_update(solver, KRILL_ARRAY(m->values + skipped, entries), "guess=zero"));
        EXPECT_SUCCESS(krill_solver_solve(solver, KRILL_ARRAY(m->b + first, rows),
                                          KRILL_ARRAY(x + first, rows), &report));
        EXPECT(report.iterations <= iterations + 1);
    }
    krill_solver_destroy(&solver);
    return iterations;
}

static double relative_residual(const model_problem *m, const double *x) {
    long double left = 0, whole = 0;
    for (int64_t row = 0; row < m->rows; row++) {
        long double r = m->b[row];
        for (int32_t k = m->row_start[row]; k < m->row_start[row + 1]; k++)
            r -= (long double)m->values[k] * x[m->columns[k]];
        left += r * r;
        whole += (long double)m->b[row] * m->b[row];
    }
    return (double)sqrtl(left / whole);
}

/* The iterations on all ranks over those on one, or if not `compared`, 1. */
static double growth(const setting *s, const whole_system *of, cut how, const char *choice,
                     bool compared) {
    const model_problem *m = &of->m;
    const char *options = text("backend=%s %s", s->backend, choice);
    describe_step(text("%s %s", of->name, choice));
    const int64_t first = first_row(how, m->rows / m->block, this_rank()) * m->block;
    const int64_t end = first_row(how, m->rows / m->block, this_rank() + 1) * m->block;
    double *own = SCRATCH(double, m->rows), *x = SCRATCH(double, m->rows);
    const int64_t together = iterations_on(MPI_COMM_WORLD, of, first, end, options, own);
    MPI_Reduce(own, x, (int)m->rows, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (this_rank() > 0) return 1;
    EXPECT(relative_residual(m, x) <= 1.01e-8);
    if (!compared) return 1;
    const int64_t alone =
        iterations_on(MPI_COMM_SELF, of, 0, m->rows, options, SCRATCH(double, m->rows));
    tap_note("%s %s: %ld iterations on 1 rank, %ld on %d", of->name, choice, (long)alone,
             (long)together, rank_count());
    return (double)together / (double)alone;
}

static void jacobi_cg_is_within_two_percent_of_the_serial_count(const setting *s) {
    static const char *const names[] = {"diffusion7:8",   "poisson7:16", "diffusion7:24",
                                        "diffusion27:12", "block3:8",    "cloud:14",
                                        "stretched7:12"};
    for (int k = 0; k < (tap_small() ? 1 : COUNT(names)); k++)
        EXPECT(fabs(growth(s, model(names[k]), (cut)(k % CUTS), "method=cg precond=jacobi", true) -
                    1) <= 0.02);
}

static void multigrid_keeps_its_iteration_count(const setting *s) {
    const char *amg = "method=cg precond=amg";
    const char *name = tap_small()        ? "diffusion7:12"
                       : rank_count() < 4 ? "diffusion7:40"
                                          : "diffusion7:64";
    EXPECT(growth(s, model(name), rank_count() == 3 ? GAPPY : EVEN, text("%s reuse=refresh", amg),
                  true) <= 1.2);
    if (tap_small()) return;
    EXPECT(growth(s, model("cloud:20"), GAPPY, amg, true) <= 1.25);
    EXPECT(growth(s, model("convection7:20"), UNEVEN, "method=bicgstab precond=amg", true) <= 1.25);
    EXPECT(growth(s, model("stretched7:40"), EVEN, amg, true) <= 1.25);
    EXPECT(growth(s, model("elasticity:8"), GAPPY, text("%s block=3", amg), true) <= 1.2);
}

/* The larger body has a second level that is distributed too. */
static void multigrid_takes_blocks_and_ragged_nodes(const setting *s) {
    const char *amg = "method=cg precond=amg reuse=refresh";
    const char *name = tap_small() ? "elasticity:6" : "elasticity:32";
    EXPECT(growth(s, on_rollers(name, true), UNEVEN, amg, true) <= 1.25);
    if (tap_small()) return;
    EXPECT(growth(s, on_rollers("elasticity:14", true), GAPPY, amg, true) <= 1.25);
    EXPECT(growth(s, on_rollers("elasticity:14", false), EVEN, amg, true) <= 1.25);
}

static int64_t iterations_of_share(const setting *s, const matrix *a, cut how, way in) {
    share *h = set_up_share(s, a, how, in, "precond=amg");
    EXPECT(share_converges(h));
    return h->t->report.iterations;
}

static void multigrid_follows_lines_and_columns(const setting *s) {
    const int64_t side = tap_small() ? 5 : 22;
    const matrix *thin =
        thin_elements((slab){.width = side, .depth = side, .layers = 11, .aspect = 50});
    EXPECT(iterations_of_share(s, thin, GAPPY, ROWS_IN_CSR) <= 10);

    /* Each rank has some layers, so every line is cut. */
    matrix *by_layers = copy_matrix(thin, 0);
    for (entry *e = by_layers->entries; e < by_layers->entries + thin->count; e++) {
        e->row = e->row % 11 * side * side + e->row / 11;
        e->column = e->column % 11 * side * side + e->column / 11;
    }
    EXPECT(iterations_of_share(s, by_layers, EVEN, ROWS_IN_CSR) <= 10);
    if (tap_small()) return;
    EXPECT(iterations_of_share(s, by_layers, UNEVEN, NEIGHBOUR_LISTS) <= 10);
    iterations_of_share(s, thin, EVEN, OWN_EXCHANGE);
    EXPECT(iterations_of_share(s, gathering_flow(100), UNEVEN, ROWS_IN_CSR) <= 28);
}

static void watch_for_move(void *has_moved, const char *line) {
    if (mentions(line, "level 1:") && mentions(line, "moved to unite")) *(bool *)has_moved = true;
}

/* Two rows trade ranks. That cuts just two lines, which a sample of the rows would miss. */
static void multigrid_unites_a_few_cut_lines(const setting *s) {
    const int64_t side = tap_small() ? 6 : 72;
    matrix *thin = copy_matrix(
        thin_elements((slab){.width = side, .depth = side, .layers = 13, .aspect = 1000}), 0);
    const int64_t one = 20, other = thin->n - 20;
    for (entry *e = thin->entries; e < thin->entries + thin->count; e++) {
        if (e->row == one || e->row == other) e->row = one + other - e->row;
        if (e->column == one || e->column == other) e->column = one + other - e->column;
    }
    share *h = new_share(s, thin, EVEN, ROWS_IN_CSR);
    bool has_moved = false;
    EXPECT_SUCCESS(krill_solver_set_logger(h->t->solver, watch_for_move, &has_moved));
    ALL_SUCCEED(set_up_from(h, arrays_of_share(h, thin), "precond=amg log=summary"));
    ALL(share_converges(h));
    EXPECT_SUCCESS(krill_solver_set_logger(h->t->solver, NULL, NULL));
    ALL(this_rank() > 0 || has_moved == (rank_count() > 1));
}

/* Neighbours are on different ranks, so no aggregate could form within one. */
static void multigrid_aggregates_across_ranks(const setting *s) {
    const matrix *a = laplacian(star_grid_pattern(tap_small() ? 512 : 8000), 0.001);
    matrix *dealt = copy_matrix(a, 0);
    int64_t *dealt_to = SCRATCH(int64_t, a->n), next = 0;
    for (int rank = 0; rank < rank_count(); rank++)
        for (int64_t row = rank; row < a->n; row += rank_count()) dealt_to[row] = next++;
    for (entry *e = dealt->entries; e < dealt->entries + a->count; e++)
        *e = (entry){dealt_to[e->row], dealt_to[e->column], e->value};
    trial *alone = set_up(s, a, "precond=amg");
    EXPECT(converges(alone));
    ALL(4 * iterations_of_share(s, dealt, EVEN, NEIGHBOUR_LISTS) <= 5 * alone->report.iterations);
}

/* Only the later part of this chain resists bending, which makes its rows undominated. */
static void multigrid_agrees_where_the_ranks_rows_differ_in_kind(const setting *s) {
    static const double curvature[] = {1, -2, 1};
    const int64_t n = 3000;
    matrix *a = copy_matrix(tridiagonal(n, -1, 2, -1), 9 * n);
    for (int64_t i = n / 2; i < n - 2; i++)
        for (int k = 0; k < 9; k++)
            add_entry(a, i + k / 3, i + k % 3, 4 * curvature[k / 3] * curvature[k % 3]);
    EXPECT(iterations_of_share(s, a, EVEN, ROWS_IN_CSR) <= 80);
}

static void real_matrices_converge(const setting *s) {
    static const struct {
        const char *name, *options;
    } cases[] = {{"jpwh_991", "method=gmres precond=ilu"},
                 {"bcsstk14", "method=cg precond=jacobi"},
                 {"1138_bus", "method=cg precond=amg"},
                 {"pde2961", "method=bicgstab precond=ilut"},
                 {"ani5_crop", ""},
                 {"add32", ""}};
    if (!getenv("KRILL_TEST_DATA")) {
        skip_test("KRILL_TEST_DATA is not set");
        return;
    }
    for (int c = 0; c < (tap_small() ? 1 : COUNT(cases)); c++)
        growth(s, from_file(cases[c].name), (cut)(c % CUTS), cases[c].options, false);
}

int model_tests(const test **tests) {
    static const test table[] = {
        TEST(jacobi_cg_is_within_two_percent_of_the_serial_count, ONE_SETTING),
        TEST(multigrid_keeps_its_iteration_count, ONE_SETTING),
        TEST(multigrid_takes_blocks_and_ragged_nodes, ONE_SETTING),
        TEST(multigrid_follows_lines_and_columns, ONE_SETTING),
        TEST(multigrid_aggregates_across_ranks, ONE_SETTING),
        TEST(multigrid_unites_a_few_cut_lines, ONE_SETTING),
        TEST(multigrid_agrees_where_the_ranks_rows_differ_in_kind, ONE_SETTING),
        TEST(real_matrices_converge, ONE_SETTING),
    };
    *tests = table;
    return COUNT(table);
}
