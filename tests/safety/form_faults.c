/* Running out of memory with each form of storage, and in the solver's other calls. */
#include "tests/safety/shortage.h"
#include "tests/support/trial.h"

#include <string.h>

enum { N = 12, AREA = N * N };

/* tridiag(-1, 8, -1), in every form at once. */
typedef struct forms {
    const char *options, *upper_options;
    matrix_arrays shuffled_rows, repeated_pairs, upper_rows, blocks, padded;
    krill_array owner, neighbour, parts[5], b, x;
} forms;

static const char *const plain = "method=cg precond=jacobi";

static krill_array counting(const setting *s, int64_t length, int64_t first) {
    number *values = SCRATCH(number, length);
    for (int64_t i = 0; i < length; i++) values[i] = (long double)(first + i);
    return store(s->matrix_place, s->column_type, length, values);
}

static krill_array constant(const setting *s, int32_t type, int64_t length, number value) {
    return store(s->matrix_place, type, length, constant_vector(length, value));
}

/* Every row is padded to its full length. It is also the one block of a BSR matrix. */
static matrix_arrays full_rows(const setting *s, const matrix *a) {
    number *columns = SCRATCH(number, AREA), *values = SCRATCH(number, AREA);
    for (int k = 0; k < AREA; k++) columns[k] = k % N + s->base;
    for (const entry *e = a->entries; e < a->entries + a->count; e++)
        values[e->row * N + e->column] = e->value;
    return (matrix_arrays){constant(s, s->row_type, N, N),
                           store(s->matrix_place, s->column_type, AREA, columns),
                           store(s->matrix_place, s->type, AREA, values)};
}

static forms forms_of(const setting *s, const matrix *a) {
    matrix *repeated = copy_matrix(a, 2);
    add_entry(repeated, 1, 1, 1);
    add_entry(repeated, 1, 1, -1);
    shuffle_entries(repeated);
    const krill_array side = constant(s, s->type, N, -1), none = constant(s, s->type, N, 0);
    const matrix_arrays padded = full_rows(s, a);
    return (forms){options_for(s, plain),
                   options_for(s, text("%s stored=upper", plain)),
                   csr_arrays(s, repeated),
                   coo_arrays(s, repeated),
                   csr_arrays(s, tridiagonal(N, 0, 8, -1)),
                   {counting(s, 2, s->base), counting(s, 1, s->base), padded.values},
                   padded,
                   counting(s, N - 1, s->base),
                   counting(s, N - 1, s->base + 1),
                   {constant(s, s->type, N, 8), side, side, none, none},
                   constant(s, s->type, N, 1),
                   constant(s, s->type, N, 0)};
}

typedef enum form { ROWS, PAIRS, UPPER_ROWS, BLOCKS, PADDED, FACES, STENCIL, FORMS } form;

static krill_status set_up_from(krill_solver *solver, form kind, const forms *f) {
    const matrix_arrays *m = kind == UPPER_ROWS ? &f->upper_rows : &f->shuffled_rows;
    switch (kind) {
    case PAIRS:
        m = &f->repeated_pairs;
        return krill_solver_setup_coo(solver, N, m->values.extent[0], m->rows, m->columns,
                                      m->values, f->options);
    case BLOCKS:
        m = &f->blocks;
        return krill_solver_setup_bsr(solver, 1, N, KRILL_ROW_MAJOR, m->rows, m->columns, m->values,
                                      f->options);
    case PADDED:
        m = &f->padded;
        return krill_solver_setup_padded(solver, N, N, KRILL_ROW_MAJOR, m->rows, m->columns,
                                         m->values, f->options);
    case FACES:
        return krill_solver_setup_faces(solver, N, N - 1, f->owner, f->neighbour, f->parts[0],
                                        f->parts[1], f->parts[2], f->options);
    case STENCIL:
        return krill_solver_setup_stencil(solver, N, 1, 1, 0, 5, f->parts, f->options);
    default:
        return krill_solver_setup(solver, N, N, m->rows, m->columns, m->values,
                                  kind == ROWS ? f->options : f->upper_options);
    }
}

static krill_status update_from(krill_solver *solver, form kind, const forms *f) {
    if (kind >= FACES)
        return krill_solver_update_parts(solver, kind == FACES ? 3 : 5, f->parts, NULL);
    const matrix_arrays *const arrays[] = {&f->shuffled_rows, &f->repeated_pairs, &f->upper_rows,
                                           &f->blocks, &f->padded};
    return krill_solver_update(solver, arrays[kind]->values, NULL);
}

/* Complex values in host memory take the most allocations. */
static setting staged(const setting *s) {
    return (setting){KRILL_COMPLEX128, s->row_type, s->column_type, s->base, HOST, HOST, HOST,
                     s->backend};
}

static void failed_setup_leaves_the_old_system(const setting *given) {
    const setting s = staged(given);
    const matrix *a = tridiagonal(N, -1, 8, -1), *old = tridiagonal(1, 0, 2, 0);
    const forms f = forms_of(&s, a);
    for (form kind = ROWS; kind < FORMS; kind++) {
        for (begin_sweep(text("set-up from form %d", kind)); next_shortage();) {
            trial *t = set_up(&s, old, plain);
            const krill_status status = STARVED(set_up_from(t->solver, kind, &f));
            EXPECT(has_elements(t, status == KRILL_SUCCESS ? a : old));
        }
        for (begin_sweep(text("update from form %d", kind)); next_shortage();) {
            trial *t = new_trial(&s);
            EXPECT_SUCCESS(set_up_from(t->solver, kind, &f));
            (void)STARVED(update_from(t->solver, kind, &f));
            EXPECT(has_elements(t, a));
        }
    }
}

static int32_t halve(void *user, int64_t n, const void *x, void *y) {
    (void)user;
    for (int64_t i = 0; i < 2 * n; i++) ((double *)y)[i] = ((const double *)x)[i] / 2;
    return 0;
}

typedef enum service { ONE_CALL, OPERATOR, CALLBACK, MODES, MANY, PRECONDITION, SERVICES } service;

static krill_status serve(krill_solver *solver, service kind, const forms *f) {
    const matrix_arrays *m = &f->shuffled_rows;
    switch (kind) {
    case ONE_CALL:
        return krill_solve(N, m->rows, m->columns, m->values, f->b, f->x, NULL, f->options);
    case OPERATOR:
        return krill_solver_setup_operator(solver, N, f->b.type, halve, KRILL_HOST_MEMORY, NULL,
                                           NULL);
    case CALLBACK: {
        const krill_status status =
            krill_solver_set_preconditioner(solver, halve, KRILL_HOST_MEMORY, NULL);
        return status == KRILL_SUCCESS ? krill_solver_solve(solver, f->b, f->x, NULL) : status;
    }
    case MODES:
        return krill_solver_set_near_null_space(solver, N, 1, f->b);
    case MANY:
        return krill_solver_solve_many(solver, 1, as_table(f->b, N, 1), as_table(f->x, N, 1), NULL);
    default:
        return krill_solver_precondition(solver, f->b, f->x);
    }
}

static void failed_service_leaves_a_working_solver(const setting *given) {
    const setting s = staged(given);
    const matrix *a = tridiagonal(N, -1, 8, -1);
    for (service kind = ONE_CALL; kind < SERVICES; kind++)
        for (begin_sweep(text("service %d", kind)); next_shortage();) {
            const forms f = forms_of(&s, a);
            trial *t = set_up(&s, a, NULL);
            if (STARVED(serve(t->solver, kind, &f)) == KRILL_SUCCESS) continue;
            EXPECT(has_elements(t, a));
            EXPECT_SUCCESS(serve(t->solver, kind, &f));
        }
}

static void systems_that_cannot_go_together_go_alone(const setting *given) {
    const setting s = staged(given);
    const int64_t count = on_gpu(&s) ? 3 : 9, n = 26;
    matrix *full = empty_matrix(n, n * n);
    for (int64_t k = 0; k < n * n; k++) add_entry(full, k / n, k % n, 0);
    const matrix *a = filled(&s, full, GENERAL);
    const number *wanted = vector_for(&s, n * count, 1);
    number *b = constant_vector(n * count, 0);
    for (int64_t c = 0; c < count; c++)
        memcpy(b + c * n, multiply(a, wanted + c * n), (size_t)n * sizeof *b);
    const krill_array table = as_table(store(HOST, s.type, n * count, b), n, count);
    int rescues = 0;
    for (begin_sweep("systems in lockstep"); next_shortage();) {
        trial *t = set_up(&s, a, "precond=jacobi");
        const krill_array x = blank_array(s.type, n * count);
        memset(x.data, 0, (size_t)(n * count * krill_type_size(s.type)));
        if (STARVED(krill_solver_solve_many(t->solver, count, table, as_table(x, n, count),
                                            NULL)) != KRILL_SUCCESS)
            EXPECT_SUCCESS(
                krill_solver_solve_many(t->solver, count, table, as_table(x, n, count), NULL));
        else
            rescues++;
        EXPECT(distance(n * count, load(x), wanted) <= 1e-6 * norm(n * count, wanted));
    }
    EXPECT(rescues > 1);
}

static void failed_null_space_leaves_a_working_solver(const setting *given) {
    const setting s = staged(given);
    const matrix *a = laplacian(chain_pattern(N), 0);
    const number *ones = constant_vector(N, 1);
    const krill_array vector = store(HOST, s.type, N, ones);
    for (int by_option = 0; by_option < 2; by_option++)
        for (begin_sweep(text("null space %d", by_option)); next_shortage();) {
            trial *t = set_up(&s, a, NULL);
            const krill_status status =
                STARVED(by_option ? krill_solver_configure(t->solver, "nullspace=constant")
                                  : krill_solver_set_null_space(t->solver, 1, vector));
            t->null_count = status == KRILL_SUCCESS;
            t->null_vectors = ones;
            EXPECT(converges(t) == (status == KRILL_SUCCESS));
        }
}

static void failed_creation_gives_null(const setting *s) {
    const char *options = text("backend=%s", s->backend);
    for (begin_sweep("a solver"); next_shortage();) {
        krill_solver *solver = NULL;
        const krill_status status = STARVED(krill_solver_create(&solver));
        EXPECT((solver != NULL) == (status == KRILL_SUCCESS));
        krill_solver_destroy(&solver);
    }
    for (begin_sweep("a context"); next_shortage();) {
        krill_context *context = NULL;
        const krill_status status = STARVED(krill_context_create(&context, options));
        EXPECT((context != NULL) == (status == KRILL_SUCCESS));
        krill_context_destroy(&context);
    }
}

int main(void) {
    static const test tests[] = {
        TEST(failed_setup_leaves_the_old_system, ONE_SETTING),
        TEST(failed_service_leaves_a_working_solver, ONE_SETTING),
        TEST(systems_that_cannot_go_together_go_alone, ONE_SETTING),
        TEST(failed_null_space_leaves_a_working_solver, ONE_SETTING),
        TEST(failed_creation_gives_null, ONE_SETTING),
    };
    return run_starved_tests(tests, COUNT(tests));
}
