/* transport=nccl. The real library takes one rank to a GPU, so several ranks need the emulator. */
#include "solvers/system/system.h"
#include "tests/mpi/share.h"
#include "tests/mpi/traffic.h"

#include <stdlib.h>

extern long emulated_rccl_operations_left __attribute__((weak));

/* Null, with the test skipped, where the library cannot be had. */
static share *streamed_share(const setting *s, const matrix *a, const char *options) {
    if (!on_gpu(s)) {
        skip_test("only a GPU has a stream");
        return NULL;
    }
    share *h = new_share(s, a, UNEVEN, PERIODIC_LISTS);
    if (mentions(options, "split")) {
        int32_t *fields = SCRATCH(int32_t, h->rows + 1);
        for (int64_t row = 0; row < h->rows; row++)
            fields[row] = (int32_t)((h->first + row) % 2 + 1);
        EXPECT_SUCCESS(
            krill_solver_set_fields(h->t->solver, h->rows, KRILL_ARRAY(fields, h->rows)));
    }
    const krill_status status =
        set_up_from(h, arrays_of_share(h, a), text("transport=nccl %s", options));
    const bool is_required =
        &emulated_rccl_operations_left || (getenv("KRILL_TEST_REQUIRE_NCCL") && rank_count() == 1);
    if (status == KRILL_SUCCESS || is_required) return on_all_ranks(ALL_SUCCEED(status)) ? h : NULL;
    ALL_FAIL(status, KRILL_ERROR_DEVICE, "transport=nccl has failed");
    skip_test("the library is not installed, or ranks share a GPU");
    return NULL;
}

static const matrix *grid(const setting *s, symmetry kind) {
    const matrix *pattern = periodic_grid_pattern(tap_small() ? 216 : 27000);
    return kind == HERMITIAN && !is_complex(s->type) ? laplacian(pattern, 0.125)
                                                     : filled(s, pattern, kind);
}

/* A monitor makes the same solver iterate through MPI. */
static int32_t watch(void *user, int64_t iteration, double residual) {
    (void)user, (void)iteration, (void)residual;
    return 0;
}

static void check_bits(const setting *s, symmetry kind, const char *options) {
    const matrix *a = grid(s, kind);
    share *h = streamed_share(s, a, text("guess=zero %s", options));
    if (!h) return;
    describe_step(options);
    if (mentions(options, "norm="))
        h->t->norm = mentions(options, "norm=1") ? KRILL_NORM_1 : KRILL_NORM_MAX;
    ALL(h->t->solver->system->iteration.graph && h->t->solver->system->context->ranks);
    double messages[2];
    krill_array x[2];
    for (int turn = 0; turn < 2; turn++) {
        EXPECT_SUCCESS(
            krill_solver_set_monitor(h->t->solver, turn && is_last_rank() ? watch : NULL, NULL));
        take_traffic();
        ALL(share_converges(h));
        messages[turn] = take_traffic().messages;
        x[turn] = h->x;
    }
    ALL(same_bits(x[0], x[1]));
    ALL(h->ghosts == 0 || messages[0] + (double)h->t->report.iterations <= messages[1]);
}

static void graphs_give_the_bits_of_mpi_without_its_messages(const setting *s) {
    check_bits(s, HERMITIAN, "method=cg precond=jacobi");
    check_bits(s, GENERAL, "method=bicgstab precond=amg coarsest=20");
}

static void every_method_and_test_runs_on_the_stream(const setting *s) {
    check_bits(s, HERMITIAN, "method=cg precond=amg coarsest=20");
    check_bits(s, GENERAL, "method=gmres precond=ilu");
    check_bits(s, HERMITIAN, "method=minres precond=jacobi norm=max");
    check_bits(s, HERMITIAN, "method=cg precond=jacobi norm=1 dxtol=1e-6");
    check_bits(s, GENERAL, "precond=split");
}

static void graphs_follow_updates_and_transposes(const setting *s) {
    const matrix *a = grid(s, HERMITIAN);
    share *h = streamed_share(s, a, "method=bicgstab precond=amg coarsest=20");
    if (!h) return;
    ALL(share_converges(h));
    ALL_SUCCEED(update_share(h, grid(s, GENERAL), ""));
    ALL(share_converges(h));
    const krill_array b = part_of(h, HOST, constant_vector(a->n, 1));
    ALL_SUCCEED(
        krill_solver_solve_transposed(h->t->solver, KRILL_TRANSPOSE, b, copied_to(HOST, b), NULL));
    ALL(share_converges(h));
    ALL_FAIL(krill_solver_configure(h->t->solver, "transport=mpi"), KRILL_ERROR_OPTION,
             "takes a new setup");
}

/* The other ranks then wait in their graphs. The solver goes on through MPI until its next set-up.
 */
static void a_failure_in_a_graph_reaches_every_rank(const setting *s) {
    if (!&emulated_rccl_operations_left) {
        skip_test("only the emulator's network can be broken");
        return;
    }
    const matrix *a = grid(s, HERMITIAN);
    const char *options = "transport=nccl method=cg precond=jacobi guess=zero";
    share *h = streamed_share(s, a, options);
    const krill_array b = h ? part_of(h, HOST, vector_for(s, a->n, 1)) : krill_no_array();
    for (int rank = 0; h && rank < rank_count(); rank++) {
        emulated_rccl_operations_left = rank == this_rank() ? 14 * rank + 1 : -1;
        ALL_FAIL(krill_solver_solve(h->t->solver, b, copied_to(HOST, b), NULL), KRILL_ERROR_DEVICE,
                 "the emulated network is broken");
        ALL(share_converges(h));
        ALL_SUCCEED(set_up_from(h, arrays_of_share(h, a), options));
        ALL(h->t->solver->system->iteration.graph != NULL);
    }
}

static void the_option_needs_a_communicator_but_no_gpu(const setting *s) {
    const matrix *a = tridiagonal(30, -1, 3, -1);
    if (!on_gpu(s))
        ALL(share_converges(set_up_share(s, a, EVEN, PERIODIC_LISTS, "transport=nccl")));
    share *h = new_share(s, a, EVEN, OWN_EXCHANGE);
    ALL_FAIL(set_up_from(h, arrays_of_share(h, a), "transport=nccl"),
             rank_count() > 1 ? KRILL_ERROR_OPTION : KRILL_SUCCESS,
             rank_count() > 1 ? "needs a communicator" : "");
}

int stream_tests(const test **tests) {
    static const test table[] = {
        TEST(graphs_give_the_bits_of_mpi_without_its_messages, EVERY_TYPE),
        TEST(every_method_and_test_runs_on_the_stream, ONE_SETTING),
        TEST(graphs_follow_updates_and_transposes, ONE_SETTING),
        TEST(a_failure_in_a_graph_reaches_every_rank, ONE_SETTING),
        TEST(the_option_needs_a_communicator_but_no_gpu, ONE_SETTING),
    };
    *tests = table;
    return COUNT(table);
}
