/* Ranks that make different calls get an error, and do not hang. */
#include "tests/mpi/share.h"

#include <string.h>

enum { ROWS = 48, CALLS = 11 };

static krill_status make_call(share *h, int call) {
    krill_solver *solver = h->t->solver;
    const matrix_arrays arrays = arrays_of_share(h, h->t->a);
    const krill_array b = part_of(h, HOST, constant_vector(ROWS, 1)), x = copied_to(HOST, b);
    switch (call) {
    case 0:
        return krill_solver_solve(solver, b, x, NULL);
    case 1:
        return krill_solver_update(solver, arrays.values, "");
    case 2:
        return set_up_from(h, arrays, "");
    case 3:
        return krill_solver_multiply(solver, b, x);
    case 4:
        return krill_solver_precondition(solver, b, x);
    case 5:
        return krill_solver_configure(solver, "");
    case 6:
        return krill_solver_solve_transposed(solver, KRILL_TRANSPOSE, b, x, NULL);
    case 7:
        return krill_solver_solve_many(solver, 1, as_table(b, h->rows, 1), as_table(x, h->rows, 1),
                                       NULL);
    case 8:
        return krill_solver_set_null_space(solver, 0, b);
    case 9:
        return krill_solver_set_near_null_space(solver, h->rows, 1, b);
    default:
        return krill_solver_write(solver, "unwritten", b, x);
    }
}

static bool has_others(void) {
    if (rank_count() == 1) skip_test("a single rank has nobody to disagree with");
    return rank_count() > 1;
}

static void any_two_calls_that_differ_fail_on_all(const setting *s) {
    if (!has_others()) return;
    for (way in = NEIGHBOUR_LISTS; in < WAYS; in++) {
        share *h =
            set_up_share(s, tridiagonal(ROWS, -2, 4, -1), EVEN, in, "precond=amg coarsest=10");
        for (int call = 0; call < CALLS; call++)
            for (int other = 0; other < call; other++)
                ALL_FAIL(make_call(h, is_last_rank() ? call : other), KRILL_ERROR_STATE,
                         "different calls");
        ALL_FAIL(make_call(h, is_last_rank()), KRILL_ERROR_STATE,
                 text("rank %d called update, and rank 0 solve", rank_count() - 1));
        ALL(share_converges(h));
    }
}

static void calls_on_different_solvers_fail_on_all(const setting *s) {
    if (!has_others()) return;
    const matrix *a = tridiagonal(ROWS, -1, 3, -1);
    share *h[] = {set_up_share(s, a, EVEN, ROWS_IN_CSR, ""),
                  set_up_share(s, a, UNEVEN, ROWS_IN_CSR, "")};
    ALL_FAIL(make_call(h[is_last_rank()], 0), KRILL_ERROR_STATE, "solve on another solver");
    ALL(share_converges(h[0]));
    ALL(share_converges(h[1]));
}

/* The others may call as often as they like, and a new solver then starts afresh. */
static void a_rank_that_has_destroyed_its_solver_is_missed(const setting *s) {
    if (!has_others()) return;
    const matrix *a = tridiagonal(ROWS, -1, 3, -1);
    for (int gone = 0; gone < rank_count(); gone++) {
        share *h = set_up_share(s, a, EVEN, ROWS_IN_CSR, "");
        bool is_told = true;
        for (int call = 0; this_rank() != gone && call < 3; call++)
            is_told = is_told && make_call(h, call) == KRILL_ERROR_STATE &&
                      strstr(krill_message(), "one has destroyed its solver");
        krill_solver_destroy(&h->t->solver);
        ALL(is_told);
    }
    ALL(share_converges(set_up_share(s, a, EVEN, ROWS_IN_CSR, "")));
}

int call_tests(const test **tests) {
    static const test table[] = {
        TEST(any_two_calls_that_differ_fail_on_all, ONE_SETTING),
        TEST(calls_on_different_solvers_fail_on_all, ONE_SETTING),
        TEST(a_rank_that_has_destroyed_its_solver_is_missed, ONE_SETTING),
    };
    *tests = table;
    return COUNT(table);
}
