/* What only the solver asks of ILU and block Jacobi: to ignore the columns of other ranks, to do
 * nothing once an iteration has halted, and to take the most robust form. */
#include "solvers/precond/jacobi/block_jacobi.h"
#include "tests/support/trial.h"

extern const krill_preconditioner_kind krill_ilu;

#include <math.h>

typedef struct request {
    const krill_preconditioner_kind *kind;
    bool is_definite, is_robust, has_ghosts, has_halted;
} request;

enum { ROWS = 60, GHOSTS = 5 };

static void *staged(krill_context *context, krill_array array) {
    void *data = krill_keep(context, array.extent[0], (size_t)krill_type_size(array.type));
    if (!data) tap_bail("%s", krill_message());
    context->backend->runtime.copy(context->backend, data, copied_to(HOST, array).data,
                                   (size_t)(array.extent[0] * krill_type_size(array.type)));
    return data;
}

/* M x, written over NaNs. */
static krill_array preconditioned(const setting *s, request asked) {
    krill_context *context = new_context(text("backend=%s", s->backend));
    krill_options options = krill_default_options();
    options.block = 3;
    options.modified = 1;
    options.common.trisolve = KRILL_TRISOLVE_FLAGS;
    matrix *a = copy_matrix(filled(s, mesh_pattern(ROWS), HERMITIAN), ROWS);
    for (int64_t i = 0; asked.has_ghosts && i < ROWS; i++) add_entry(a, i, ROWS + i % GHOSTS, 9);
    const matrix_arrays arrays = csr_arrays(s, a);
    const krill_space space = {context, s->type, ROWS, NULL};
    krill_assembly assembly;
    krill_subject subject = {.space = space,
                             .options = &options,
                             .assembly = &assembly,
                             .facts = &(krill_value_facts){.largest = 9},
                             .is_definite = asked.is_definite,
                             .is_robust = asked.is_robust};
    krill_preconditioner built = {.kind = NULL};
    krill_enter(context);
    if (krill_assemble_csr(context, ROWS, ROWS + GHOSTS, &arrays.rows, &arrays.columns, s->base,
                           &assembly) ||
        krill_assemble_values(context, &assembly, s->type, &arrays.values, &subject.values) ||
        krill_build_preconditioner(&built, asked.kind, &subject))
        tap_bail("%s", krill_message());

    const krill_array result = store(HOST, s->type, ROWS, constant_vector(ROWS, NAN));
    void *y = staged(context, result);
    krill_operator m = asked.kind->as_operator(built.state, &space);
    m.skip = staged(context, store(HOST, KRILL_INT32, 1, VECTOR(asked.has_halted)));
    m.apply(&m, staged(context, store(HOST, s->type, ROWS, vector_for(s, ROWS, 1))), y);
    EXPECT_SUCCESS(krill_leave(
        context, krill_fetch(context, result.data, y, ROWS * krill_element_size(&space))));
    return result;
}

static const request requests[] = {
    {.kind = &krill_ilu}, {.kind = &krill_ilu, .is_definite = true}, {.kind = &krill_block_jacobi}};

static void ghost_columns_are_ignored(const setting *s) {
    for (int k = 0; k < COUNT(requests); k++) {
        request with_ghosts = requests[k];
        with_ghosts.has_ghosts = true;
        const krill_array y = preconditioned(s, with_ghosts);
        EXPECT(all_finite(ROWS, load(y)) && same_bits(y, preconditioned(s, requests[k])));
    }
}

static void nothing_is_written_after_a_halt(const setting *s) {
    for (int k = 0; k < COUNT(requests); k++) {
        request halted = requests[k];
        halted.has_halted = true;
        const number *y = load(preconditioned(s, halted));
        for (int64_t i = 0; i < ROWS; i++) EXPECT(!all_finite(1, y + i));
    }
}

static void the_robust_form_is_shifted(const setting *s) {
    const request robust = {.kind = &krill_ilu, .is_robust = true};
    EXPECT(norm(ROWS, load(preconditioned(s, robust))) <
           0.99 * norm(ROWS, load(preconditioned(s, requests[0]))));
}

int main(void) {
    static const test tests[] = {TEST(ghost_columns_are_ignored, DOUBLE_PRECISION),
                                 TEST(nothing_is_written_after_a_halt, ONE_SETTING),
                                 TEST(the_robust_form_is_shifted, ONE_SETTING)};
    return run_tests(tests, COUNT(tests));
}
