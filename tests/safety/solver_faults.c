/* Running out of memory in set-up, update, configure and solve, with each method and
 * preconditioner. */
#include "kernels/amg/invert.h"
#include "solvers/system/system.h"
#include "tests/safety/shortage.h"
#include "tests/support/coupled.h"
#include "tests/support/disguise.h"

typedef struct pairing {
    setting s;
    const char *options;
    const matrix *a,
        *next; /* `next` has the same pattern, and is Hermitian only where it must be */
    bool is_costly;
} pairing;

static const char *const methods[] = {"cg", "bicgstab", "gmres restart=8", "auto"};

/* Those before the costly ones meet every method. */
static const char *const preconditioners[] = {
    "none", "jacobi", "jacobi block=2", "auto", "ilu trisolve=levels", "ilu trisolve=flags",
    "ilut", "amg"};
enum { FIRST_COSTLY = 6, MULTIGRID = 7, ROWS = 24, ROWS_FOR_TWO_LEVELS = 102 };

/* The rows of multigrid's are nearly balanced, or it would find nothing to coarsen. */
static const matrix *matrix_for(int precond, bool imaginary, symmetry kind, uint64_t seed) {
    if (precond != MULTIGRID) return with_values(chain_pattern(ROWS), imaginary, kind, seed);
    return tridiagonal(ROWS_FOR_TWO_LEVELS, kind == HERMITIAN ? -1 : -0.875,
                       2 + 0.125 * (double)seed, -1);
}

static pairing pairing_of(const setting *s, int method, int precond) {
    pairing p = {.s = *s, .is_costly = precond >= FIRST_COSTLY};
    if ((method + precond / 2) % 2 == 1) {
        p.s.type = KRILL_COMPLEX128;
        p.s.matrix_place = p.s.b_place = p.s.x_place = HOST;
    }
    p.options = text("method=%s precond=%s rtol=1e-3", methods[method], preconditioners[precond]);
    p.a = matrix_for(precond, is_complex(p.s.type), HERMITIAN, 1);
    p.next = matrix_for(precond, is_complex(p.s.type), method == 0 ? HERMITIAN : GENERAL, 2);
    return p;
}

/* A small run has each preconditioner once, with the methods in turn. */
static void for_each_pairing(const setting *s, void (*check)(const pairing *p)) {
    for (int precond = 0; precond < COUNT(preconditioners); precond++) {
        const int count = tap_small() ? 1 : precond >= FIRST_COSTLY ? 2 : COUNT(methods);
        for (int m = 0; m < count; m++) {
            const pairing p = pairing_of(s, (precond + 1 + m) % COUNT(methods), precond);
            check(&p);
        }
    }
}

static int64_t kept_by(const trial *t) {
    return kept_blocks(t->solver->system->context);
}

static void sweep_setup(const pairing *p) {
    const matrix_arrays m = csr_arrays(&p->s, p->a);
    const char *options = options_for(&p->s, p->options);
    for (begin_sweep(text("set-up with %s", p->options)); next_shortage();) {
        trial *t = new_trial(&p->s);
        const krill_status status = STARVED(
            krill_solver_setup(t->solver, p->a->n, p->a->n, m.rows, m.columns, m.values, options));
        EXPECT(krill_solver_ready(t->solver) == (status == KRILL_SUCCESS));
        t->rtol = 1e-3;
        if (status == KRILL_SUCCESS) EXPECT(has_elements(t, p->a));
    }
}

static void failed_setup_leaves_no_solver(const setting *s) {
    for_each_pairing(s, sweep_setup);
}

/* With no `next`, the change is one of options alone. Afterwards the solver is either used at once,
 * or first given the same change again. */
static void sweep_change(const pairing *p, const char *from, const matrix *next, const char *to) {
    const krill_array values = next ? csr_arrays(&p->s, next).values : krill_no_array();
    trial *sound = set_up(&p->s, p->a, from);
    EXPECT_SUCCESS(next ? try_update(sound, next, to) : try_configure(sound, to));
    for (begin_sweep(text("%s from %s to %s", next ? "update" : "configure", from, to));
         next_shortage();) {
        trial *t = set_up(&p->s, p->a, from);
        const krill_status status = STARVED(next ? krill_solver_update(t->solver, values, to)
                                                 : krill_solver_configure(t->solver, to));
        if (status != KRILL_SUCCESS && is_odd_round()) {
            EXPECT(has_elements(t, p->a));
            continue;
        }
        if (status != KRILL_SUCCESS) {
            EXPECT_SUCCESS(next ? try_update(t, next, to) : try_configure(t, to));
            EXPECT(kept_by(t) <= kept_by(sound));
        }
        EXPECT(has_elements(t, next ? next : p->a));
    }
}

static void sweep_updates(const pairing *p) {
    sweep_change(p, p->options, p->next, "reuse=refresh");
    sweep_change(p, p->options, p->next, "reuse=rebuild");
}

static void failed_update_leaves_the_old_matrix(const setting *s) {
    for_each_pairing(s, sweep_updates);
}

static void sweep_configure(const pairing *p) {
    if (p->is_costly) spare_the_host();
    sweep_change(p, text("%s method=cg precond=ilu", p->options), NULL,
                 text("%s maxit=20000", p->options));
}

static void failed_configure_leaves_a_working_solver(const setting *s) {
    for_each_pairing(s, sweep_configure);
}

static void sweep_solve(const setting *s, const matrix *a, const char *options, int32_t operation) {
    const number *b = vector_for(s, a->n, 3), *zero = constant_vector(a->n, 0);
    const krill_array given = store(s->b_place, s->type, a->n, b);
    for (begin_sweep(text("solve %d with %s", operation, options)); next_shortage();) {
        trial *t = set_up(s, a, options);
        const krill_array x = store(s->x_place, s->type, a->n, zero);
        const krill_status status =
            STARVED(krill_solver_solve_transposed(t->solver, operation, given, x, &t->report));
        EXPECT(t->report.converged == (status == KRILL_SUCCESS));
        trial solved = *t;
        solved.a = operated_on(t->a, operation);
        check_report(&solved, &t->report, load(given), zero, load(x));
        if (status != KRILL_SUCCESS)
            EXPECT(solve_transposed(t, is_odd_round() ? KRILL_AS_IS : operation, b, NULL) ==
                   KRILL_REASON_CONVERGED);
    }
}

static void sweep_solves(const pairing *p) {
    sweep_solve(&p->s, p->next, p->options, KRILL_AS_IS);
    if (p->is_costly) spare_the_host();
    sweep_solve(&p->s, p->next, p->options, KRILL_TRANSPOSE);
}

static void failed_solve_can_be_repeated(const setting *s) {
    for_each_pairing(s, sweep_solves);
}

/* The second solve is the first to keep its solution, which it can do without. */
static void a_time_loop_goes_on_with_no_room_for_earlier_solutions(const setting *s) {
    const matrix *a = laplacian(chain_pattern(20), 0);
    const number *b[] = {multiply(a, vector_for(s, a->n, 1)), multiply(a, vector_for(s, a->n, 2))};
    const krill_array second = store(s->b_place, s->type, a->n, b[1]);
    for (begin_sweep("the second solve"); next_shortage();) {
        trial *t = set_up(s, a, "precond=jacobi");
        EXPECT(solve(t, b[0], NULL) == KRILL_REASON_CONVERGED);
        const krill_array x = store(s->x_place, s->type, a->n, constant_vector(a->n, 0));
        const krill_status status = STARVED(krill_solver_solve(t->solver, second, x, &t->report));
        EXPECT(status == KRILL_SUCCESS || on_gpu(s));
        EXPECT(solve(t, b[0], NULL) == KRILL_REASON_CONVERGED);
    }
}

static void sweep_fallback(const setting *s, const matrix *a, const char *options,
                           const char *last) {
    trial *t = set_up(s, a, options);
    EXPECT(solve(t, vector_for(s, a->n, 3), NULL) == KRILL_REASON_CONVERGED);
    EXPECT(mentions(t->report.message, "came to this") && mentions(t->report.precond, last));
    sweep_solve(s, a, options, KRILL_AS_IS);
}

/* BiCGStab breaks down at once on a skew matrix. A cyclic shift and a Laplacian stall the first
 * choices, soon under a low maxit, and another preconditioner is built during the solve. */
static void failed_fallback_can_be_repeated(const setting *s) {
    sweep_fallback(s, tridiagonal(4, -1, 0, 1), "method=auto precond=none", "none");
    matrix *shift = empty_matrix(ROWS, ROWS);
    for (int64_t row = 0; row < ROWS; row++) add_entry(shift, row, (row + 7) % ROWS, 1 + row % 3);
    spare_the_host();
    sweep_fallback(s, shift, "maxit=80 rtol=1e-3 factor_memory=0", "ilut");
    spare_the_host();
    sweep_fallback(s, tridiagonal(ROWS_FOR_TWO_LEVELS, -1, 2, -1),
                   "maxit=60 rtol=1e-3 factor_memory=0", "amg");
}

/* Gives the later unknowns and their equations a tiny unit. Returns a guess that lacks only them.
 */
static number *hide_a_field(disguised *system) {
    const int64_t n = system->a->n;
    long double *units = SCRATCH(long double, n);
    number *x = SCRATCH(number, n), *guess = SCRATCH(number, n);
    for (int64_t i = 0; i < n; i++) {
        units[i] = 2 * i < n ? 1 : 0x1p-40L;
        x[i] = units[i] * system->x[i];
        guess[i] = 2 * i < n ? x[i] : 0;
    }
    matrix *a = copy_matrix(system->a, 0);
    for (entry *e = a->entries; e < a->entries + a->count; e++)
        if (units[e->row] != units[e->column]) e->value = 0;
    *system = (disguised){a, multiply(a, x), x, guess, units, true};
    return guess;
}

/* Each disguise makes a solve allocate something more, and so does a null space that it finds. */
static void failed_search_of_the_matrix_can_be_repeated(const setting *s) {
    static const int disguises[] = {PENALTIES | DEAD_CELLS, SCALED_ROWS, TWO_FIELDS, 0};
    for (int k = 0; k < COUNT(disguises); k++) {
        const bool has_fields = disguises[k] == TWO_FIELDS;
        disguised system =
            disguised_system(s, 2 * (int64_t)ROWS, has_fields ? 0 : disguises[k], true, 1);
        if (!disguises[k]) system.a = laplacian(chain_pattern(system.a->n), 0);
        const int32_t wanted = disguises[k] ? KRILL_REASON_CONVERGED : KRILL_REASON_STAGNATED;
        const number *guess = has_fields ? hide_a_field(&system) : constant_vector(system.a->n, 0);
        const krill_array b = store(s->b_place, s->type, system.a->n, system.b);
        spare_the_host();
        for (begin_sweep(text("solve under disguises %d", disguises[k])); next_shortage();) {
            trial *t = set_up(s, system.a, "precond=jacobi");
            const krill_array x = store(s->x_place, s->type, system.a->n, guess);
            begin_shortage();
            const krill_status status = krill_solver_solve(t->solver, b, x, &t->report);
            (void)end_shortage(status == KRILL_NOT_CONVERGED ? KRILL_SUCCESS : status);
            EXPECT(t->report.reason ==
                   (status == KRILL_ERROR_MEMORY ? KRILL_REASON_ERROR : wanted));
            EXPECT((int32_t)solve(t, system.b, NULL) == wanted);
            EXPECT(!disguises[k] || error_in_units(&system, load(t->x)) <= 3000 * t->rtol);
        }
    }
}

static void sweep_each_call(const pairing *p) {
    spare_the_host();
    sweep_setup(p);
    spare_the_host();
    sweep_change(p, p->options, p->next, "reuse=refresh");
    sweep_solve(&p->s, p->a, p->options, KRILL_AS_IS);
}

static void solvers_within_solvers_fail_cleanly(const setting *s) {
    static const char *const nestings[] = {"precond=solver inner_method=minres inner_precond=ilu",
                                           "precond=amg coarse=solver"};
    for (int k = 0; k < COUNT(nestings); k++) {
        const int precond = k == 0 ? 0 : MULTIGRID;
        sweep_each_call(&(pairing){*s, text("rtol=1e-3 %s", nestings[k]),
                                   matrix_for(precond, false, HERMITIAN, 1),
                                   matrix_for(precond, false, HERMITIAN, 2), true});
    }
}

static void splits_and_the_direct_solver_fail_cleanly(const setting *s) {
    const matrix *flow = staggered_stokes(4, 1, 0), *flood = water_flood(4),
                 *tied = tied_membranes(3);
    const pairing all[] = {{*s, "rtol=1e-3 precond=split", flow, staggered_stokes(4, 8, 0), true},
                           {*s, "rtol=1e-3 split=cpr block=2", flood, flood, true},
                           {*s, "rtol=1e-3 precond=direct", flow, staggered_stokes(4, 8, 0), true},
                           {*s, "rtol=1e-3 precond=split schur=lsc", flow, flow, true},
                           {*s, "rtol=1e-3 precond=split schur=augmented", tied, tied, true}};
    for (int k = 0; k < (tap_small() ? 3 : COUNT(all)); k++)
        if (has_direct() || !mentions(all[k].options, "direct")) sweep_each_call(&all[k]);
}

/* Near-null vectors make `auto` start with multigrid. */
static void auto_takes_a_cheaper_choice(const setting *s) {
    const matrix *a = matrix_for(MULTIGRID, false, HERMITIAN, 1);
    const matrix_arrays m = csr_arrays(s, a);
    const krill_array ones = store(HOST, s->type, a->n, constant_vector(a->n, 1));
    const char *options = options_for(s, "rtol=1e-3");
    int cheaper = 0;
    for (begin_sweep("set-up with auto and near-null vectors"); next_shortage();) {
        trial *t = new_trial(s);
        t->rtol = 1e-3;
        EXPECT_SUCCESS(krill_solver_set_near_null_space(t->solver, a->n, 1, ones));
        if (STARVED(krill_solver_setup(t->solver, a->n, a->n, m.rows, m.columns, m.values,
                                       options)) != KRILL_SUCCESS)
            continue;
        EXPECT(has_elements(t, a));
        if (!ran(t, "cg", "amg")) cheaper += EXPECT(mentions(t->report.message, "memory"));
    }
    EXPECT(cheaper > 0);
}

int main(void) {
    static const test tests[] = {
        TEST(failed_setup_leaves_no_solver, ONE_SETTING),
        TEST(failed_update_leaves_the_old_matrix, ONE_SETTING),
        TEST(failed_configure_leaves_a_working_solver, ONE_SETTING),
        TEST(failed_solve_can_be_repeated, ONE_SETTING),
        TEST(a_time_loop_goes_on_with_no_room_for_earlier_solutions, ONE_SETTING),
        TEST(failed_fallback_can_be_repeated, ONE_SETTING),
        TEST(failed_search_of_the_matrix_can_be_repeated, ONE_SETTING),
        TEST(solvers_within_solvers_fail_cleanly, ONE_SETTING),
        TEST(splits_and_the_direct_solver_fail_cleanly, ONE_SETTING),
        TEST(auto_takes_a_cheaper_choice, ONE_SETTING),
    };
    return run_starved_tests(tests, COUNT(tests));
}
