/* solve_many, beside solves of the same systems one by one. */
#include "tests/solver/multigrid.h"

#include <stdlib.h>
#include <string.h>

typedef struct columns {
    int count;
    number *b, *guess, *x; /* one after another */
    krill_report *reports;
    krill_status status;
    const char *message;
    int groups; /* that went together */
} columns;

/* Their sizes are far apart, and every third has a guess. */
static columns columns_for(const trial *t, int count) {
    const int64_t n = t->a->n;
    columns all = {.count = count,
                   .b = constant_vector(n * count, 0),
                   .guess = constant_vector(n * count, 0),
                   .reports = SCRATCH(krill_report, count)};
    for (int c = 0; c < count; c++) {
        const number *wanted =
            scaled(n, vector_for(t->s, n, (uint64_t)c + 1), ldexpl(1, 5 * (c % 7) - 15));
        memcpy(all.b + c * n, multiply(t->a, wanted), (size_t)n * sizeof(number));
        if (c % 3 == 2)
            memcpy(all.guess + c * n, scaled(n, wanted, 0.99L), (size_t)n * sizeof(number));
    }
    all.b = load(store(HOST, t->s->type, n * count, all.b));
    all.guess = load(store(HOST, t->s->type, n * count, all.guess));
    return all;
}

static void count_groups(void *groups, const char *line) {
    *(int *)groups += mentions(line, "in lockstep");
}

static void solve_all(trial *t, columns *all) {
    const setting *s = t->s;
    const int64_t n = t->a->n;
    const krill_array b = store(s->b_place, s->type, n * all->count, all->b);
    const krill_array x = store(s->x_place, s->type, n * all->count, all->guess);
    EXPECT_SUCCESS(krill_solver_set_logger(t->solver, count_groups, &all->groups));
    EXPECT_SUCCESS(try_configure(t, "log=summary"));
    all->status = TRAPPED(krill_solver_solve_many(t->solver, all->count, as_table(b, n, all->count),
                                                  as_table(x, n, all->count), all->reports));
    all->message = text("%s", krill_message());
    EXPECT_SUCCESS(try_configure(t, "log=none"));
    all->x = load(x);
}

static void check_reports(const trial *t, const columns *all) {
    for (int64_t c = 0, n = t->a->n; c < all->count; c++)
        check_report(t, &all->reports[c], all->b + c * n, all->guess + c * n, all->x + c * n);
}

/* Enough for either back end, or on a GPU the fewest that go together. */
static int some(const setting *s) {
    return on_gpu(s) ? 3 : 9;
}

/* Rounding may tip the last test either way. */
static void compare(trial *t, trial *alone, int count, int groups) {
    columns all = columns_for(t, count);
    solve_all(t, &all);
    EXPECT(all.status == KRILL_SUCCESS && all.groups == groups);
    check_reports(t, &all);
    EXPECT_SUCCESS(try_configure(alone, "recycle=0"));
    for (int64_t c = count - 1, n = t->a->n; c >= 0; c -= tap_small() ? 8 : 1) {
        const krill_report *report = &all.reports[c];
        EXPECT(solve(alone, all.b + c * n, all.guess + c * n) == KRILL_REASON_CONVERGED);
        EXPECT(ran(alone, report->method, report->precond) &&
               report->initial_residual == alone->report.initial_residual);
        EXPECT(llabs(report->iterations - alone->report.iterations) <= 1 + report->iterations / 8);
        EXPECT(x_is_near(alone, all.x + c * n, 1000));
    }
}

static void compare_under(const setting *s, const matrix *a, const char *options, int count,
                          int groups) {
    describe_step(options);
    compare(set_up(s, a, options), set_up(s, a, options), count, groups);
}

/* Of nodes with three unknowns on a mesh, so that its rows are long and have no shapes. */
static matrix *long_rows(const setting *s, symmetry kind) {
    const matrix *mesh = mesh_pattern(tap_small() ? 70 : 400);
    matrix *a = empty_matrix(3 * mesh->n, 9 * mesh->count);
    EACH_ENTRY(e, mesh)
    for (int64_t k = 0; k < 9; k++) add_entry(a, 3 * e->row + k / 3, 3 * e->column + k % 3, 0);
    return filled(s, a, kind);
}

static void every_method_but_gmres_goes_in_lockstep(const setting *s) {
    const matrix *a = long_rows(s, HERMITIAN);
    compare_under(s, a, "method=cg precond=jacobi", tap_small() ? 17 : 27, tap_small() ? 1 : 2);
    compare_under(s, long_rows(s, GENERAL), "method=bicgstab precond=jacobi", some(s) + 2, 1);
    compare_under(s, a, "method=minres precond=jacobi norm=max", some(s), 1);
    compare_under(s, a, "method=cg precond=none relative_to=r0 rtol=1e-3 dxtol=1e3", some(s), 1);
    compare_under(s, a, "method=gmres precond=jacobi", some(s), 0);
}

static void the_cycle_takes_every_layout(const setting *s) {
    const matrix *a = model(s, "diffusion27");
    compare_under(s, a, with_amg("method=cg"), 16, 1);
    /* A small cloud's rows are too short for lockstep on the CPU. */
    compare_under(s, model(s, "cloud"), with_amg("method=cg degree=1 cycle=w"), some(s),
                  on_gpu(s) || !tap_small());
    if (tap_small()) return;
    compare_under(s, a, with_amg("method=cg hierarchy=double coarse=smoother"), some(s) + 3, 1);
    compare_under(s, a, with_amg("method=cg coarse=solver"), some(s), 0);
}

/* Two unknowns are each tied weakly to so many others. */
static matrix *with_hubs(const matrix *plain, int64_t ties) {
    matrix *a = empty_matrix(plain->n, plain->count + 8 * ties);
    EACH_ENTRY(e, plain) add_entry(a, e->row, e->column, e->value);
    for (int64_t hub = 7; hub < 9; hub++)
        for (int64_t other = a->n - ties; other < a->n; other++) {
            add_entry(a, hub, other, -0x1p-6L);
            add_entry(a, other, hub, -0x1p-6L);
            add_entry(a, hub, hub, 0x1p-6L);
            add_entry(a, other, other, 0x1p-6L);
        }
    return a;
}

static void long_rows_go_along_unless_they_are_dense(const setting *s) {
    const matrix *a = with_hubs(matrix_of(problem_named("diffusion27", 8)), 300);
    compare_under(s, a, with_amg("method=cg"), some(s), 1);
    if (tap_small()) return;
    compare_under(s, a, with_amg("method=cg degree=3"), 16, 1);
    a = with_hubs(matrix_of(problem_named("diffusion27", 14)), 2100);
    compare_under(s, a, with_amg("method=cg"), some(s), 0);
}

static void uneven_rows_are_scaled_for_each(const setting *s) {
    const matrix *a = real_model("diffusion27");
    number *scales = constant_vector(a->n, 1);
    for (int64_t i = 0; i < a->n; i += 3) scales[i] = 0x1p20L;
    compare_under(s, between(scales, a, NULL), with_amg("method=bicgstab"), some(s), 1);
}

static void lines_and_nodes_are_smoothed_for_each(const setting *s) {
    const int64_t side = tap_small() ? 5 : 12;
    compare_under(s,
                  thin_elements((slab){.width = side, .depth = side, .layers = 11, .aspect = 12}),
                  with_amg(""), some(s), 1);
    const model_problem *body = problem_named("elasticity", tap_small() ? 5 : 7);
    trial *both[2];
    for (int k = 0; k < 2; k++) {
        both[k] = amg_for(s, matrix_of(body), "block=3");
        EXPECT_SUCCESS(krill_solver_set_coordinates(both[k]->solver, 3, body->rows / 3,
                                                    KRILL_ARRAY(body->coordinates, body->rows)));
    }
    compare(both[0], both[1], some(s), 1);
}

static void a_bad_system_leaves_the_others_alone(const setting *s) {
    trial *t = set_up(s, long_rows(s, HERMITIAN), NULL);
    const int64_t n = t->a->n;
    columns all = columns_for(t, 12);
    memset(all.b + n, 0, (size_t)n * sizeof(number));
    all.b[4 * n + 5] = NAN;
    all.guess[7 * n] = INFINITY;
    solve_all(t, &all);
    EXPECT(all.status == KRILL_NOT_CONVERGED && all.groups == 1);
    EXPECT(mentions(all.message, text("system %d", 4 + s->base)) && all.reports[1].iterations == 0);
    for (int64_t c = 0; c < all.count; c++) {
        EXPECT(all.reports[c].reason ==
               (c == 4 || c == 7 ? KRILL_REASON_NON_FINITE : KRILL_REASON_CONVERGED));
        if (c != 4 && c != 7)
            check_report(t, &all.reports[c], all.b + c * n, all.guess + c * n, all.x + c * n);
    }
    EXPECT(all_finite(n * all.count, all.x));
}

static void each_stops_at_maxit_and_the_last_has_the_history(const setting *s) {
    trial *t = set_up(s, long_rows(s, HERMITIAN), "precond=jacobi maxit=2");
    columns all = columns_for(t, some(s) + 1);
    solve_all(t, &all);
    EXPECT(all.status == KRILL_NOT_CONVERGED && all.groups == 1);
    check_reports(t, &all);
    for (int c = 0; c < all.count; c++)
        EXPECT(all.reports[c].reason == KRILL_REASON_MAX_ITERATIONS &&
               all.reports[c].iterations == 2);
    double history[3];
    int64_t count = 0;
    const krill_report *last = &all.reports[all.count - 1];
    EXPECT_SUCCESS(krill_solver_history(t->solver, KRILL_ARRAY(history, 3), &count));
    EXPECT(count == 3 && history[0] == last->initial_residual && history[2] == last->residual);
    EXPECT(history[0] > history[1] && history[1] > history[2]);
}

static void the_same_call_gives_the_same_bits(const setting *s) {
    trial *t = amg_for(s, model(s, "diffusion27"), "");
    columns first = columns_for(t, some(s)), second = columns_for(t, some(s));
    solve_all(t, &first);
    solve_all(t, &second);
    EXPECT(second.groups == 1 && distance(t->a->n * first.count, first.x, second.x) == 0);
}

/* A slender beam, on which Jacobi stalls. Stored zeros make its rows long. */
static void auto_moves_on_for_all(const setting *s) {
    enum { REACH = 24 };
    const int64_t n = tap_small() ? 300 : 1500;
    const long double bending[] = {6, -4, 1};
    matrix *a = empty_matrix(n, (2 * REACH + 2) * n);
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = i < REACH ? 0 : i - REACH; j <= i + REACH && j < n; j++)
            add_entry(a, i, j, llabs(i - j) < 3 ? bending[llabs(i - j)] : 0);
    trial *t = set_up(s, a, "rtol=1e-11 maxit=500 factor_memory=0");
    columns all = columns_for(t, some(s));
    solve_all(t, &all);
    check_reports(t, &all);
    EXPECT(all.status == KRILL_SUCCESS && all.groups == 1);
    for (int c = 0; c < all.count; c++)
        EXPECT(mentions(all.reports[c].precond, "ilu") && all.reports[c].iterations >= 20);
}

static void floating_regions_are_found_for_each(const setting *s) {
    const matrix *a = laplacian(box_grid_pattern(tap_small() ? 343 : 1728), 0);
    trial *t = set_up(s, a, "precond=amg");
    columns all = columns_for(t, some(s) + 1);
    all.b[a->n] += norm(a->n, all.b + a->n) / 100;
    solve_all(t, &all);
    check_reports(t, &all);
    for (int c = 0; c < all.count; c++) EXPECT(all.reports[c].converged == (c != 1));
    EXPECT(all.groups == 1 && mentions(all.reports[1].message, "inconsistent"));
}

int main(void) {
    static const test tests[] = {TEST(every_method_but_gmres_goes_in_lockstep, EVERY_TYPE),
                                 TEST(the_cycle_takes_every_layout, EVERY_TYPE),
                                 TEST(long_rows_go_along_unless_they_are_dense, EVERY_TYPE),
                                 TEST(uneven_rows_are_scaled_for_each, DOUBLE_PRECISION),
                                 TEST(lines_and_nodes_are_smoothed_for_each, DOUBLE_PRECISION),
                                 TEST(a_bad_system_leaves_the_others_alone, ALL_SETTINGS),
                                 TEST(each_stops_at_maxit_and_the_last_has_the_history, EVERY_TYPE),
                                 TEST(the_same_call_gives_the_same_bits, ONE_SETTING),
                                 TEST(auto_moves_on_for_all, ONE_SETTING),
                                 TEST(floating_regions_are_found_for_each, ONE_SETTING)};
    return run_tests(tests, COUNT(tests));
}
