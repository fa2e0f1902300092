/* The solver's life cycle: create, set up, update, configure, destroy. */
#include "solvers/system.h"
#include "src/error.h"
#include "src/log.h"

#include <inttypes.h>
#include <stdlib.h>

/* With fewer rows, launches and transfers cost more than the GPU saves. */
enum { FEWEST_ROWS_FOR_GPU = 10000 };

/* A caller's matrix in either form. */
typedef struct given_matrix {
    bool is_coo;
    int64_t rows, cols, entries; /* CSR carries its own count of entries */
    krill_array row_indices, columns, values;
} given_matrix;

static void destroy_system(krill_system *system) {
    if (!system) return;
    if (system->context) {
        krill_enter(system->context);
        krill_iteration_discard(&system->iteration);
        krill_leave(system->context, KRILL_SUCCESS);
    }
    krill_context_destroy(&system->context);
    free(system);
}

krill_status krill_solver_create(krill_solver **solver) {
    if (!solver) return KRILL_FAIL(KRILL_ERROR_NULL, "the place for the solver is null");
    *solver = calloc(1, sizeof **solver);
    return *solver ? KRILL_SUCCESS
                   : KRILL_FAIL(KRILL_ERROR_MEMORY, "out of host memory for a solver");
}

krill_status krill_solver_destroy(krill_solver **solver) {
    if (!solver || !*solver) return KRILL_SUCCESS;
    krill_system *system = (*solver)->system;
    if (system) krill_log(&system->context->options, KRILL_LOG_CALLS, "destroy()");
    destroy_system(system);
    free(*solver);
    *solver = NULL;
    return KRILL_SUCCESS;
}

int32_t krill_solver_ready(const krill_solver *solver) {
    return solver && solver->system;
}

static void finish_timing(krill_system *system, const char *call, double began) {
    const krill_csr *pattern = &system->assembly.pattern;
    system->setup_seconds = krill_seconds() - began;
    krill_log(&system->context->options, KRILL_LOG_SUMMARY,
              "%s: %" PRId64 " rows, %" PRId64 " entries, %s layout, backend=%s method=%s "
              "precond=%s, %.3g s",
              call, pattern->rows, pattern->entries, krill_layout_name(&system->matrix),
              krill_backend_names[krill_context_backend(system->context)],
              krill_method_names[system->choice.method],
              krill_precond_names[system->choice.precond], system->setup_seconds);
}

static krill_status assemble(krill_system *system, const given_matrix *matrix) {
    krill_context *context = system->context;
    const int32_t base = context->options.base;
    if (matrix->is_coo)
        return krill_assemble_coo(context, matrix->rows, matrix->cols, matrix->entries,
                                  &matrix->row_indices, &matrix->columns, base, &system->assembly);
    if (matrix->rows != matrix->cols)
        return KRILL_FAIL(KRILL_ERROR_SIZE,
                          "the matrix is %" PRId64 " by %" PRId64
                          ", but a solver needs a square one",
                          matrix->rows, matrix->cols);
    return krill_assemble_csr(context, matrix->rows, matrix->cols, &matrix->row_indices,
                              &matrix->columns, base, &system->assembly);
}

static krill_status build(krill_system *system, const given_matrix *matrix,
                          const krill_options *options) {
    /* Values that are on a GPU already choose it, and that very one. */
    const int32_t device =
        matrix->values.data ? krill_gpu_locate(matrix->values.data) : KRILL_ON_HOST;
    const bool gpu_pays = device != KRILL_ON_HOST || matrix->rows >= FEWEST_ROWS_FOR_GPU;
    KRILL_TRY(krill_context_open(options, gpu_pays, device, &system->context));
    krill_enter(system->context);
    const double began = krill_seconds();
    krill_status status = assemble(system, matrix);
    if (status == KRILL_SUCCESS) status = krill_system_build(system, &matrix->values);
    if (status == KRILL_SUCCESS) {
        krill_context_trim(system->context);
        finish_timing(system, "setup", began);
    }
    return krill_leave(system->context, status);
}

/* The old system stays until the new one is whole. */
static krill_status setup(krill_solver *solver, const given_matrix *matrix, const char *text) {
    if (!solver) return KRILL_FAIL(KRILL_ERROR_NULL, "the solver is null");
    krill_options given = krill_default_options();
    krill_options options;
    KRILL_TRY(krill_read_options(text, &given, &options));
    krill_log(&options, KRILL_LOG_CALLS, "%s(%" PRId64 ", %" PRId64 ", %s, %s, %s, \"%s\")",
              matrix->is_coo ? "setup_coo" : "setup", matrix->rows,
              matrix->is_coo ? matrix->entries : matrix->cols,
              krill_logged_array(&options, &matrix->row_indices).text,
              krill_logged_array(&options, &matrix->columns).text,
              krill_logged_array(&options, &matrix->values).text, text ? text : "");

    krill_system *system = calloc(1, sizeof *system);
    if (!system) return KRILL_FAIL(KRILL_ERROR_MEMORY, "out of host memory for a solver");
    system->given = given;
    const fenv_t callers = krill_hold_fenv();
    const krill_status status = build(system, matrix, &options);
    krill_restore_fenv(&callers);
    destroy_system(status == KRILL_SUCCESS ? solver->system : system);
    if (status == KRILL_SUCCESS) solver->system = system;
    return krill_named(&options, status);
}

krill_status krill_solver_setup(krill_solver *solver, int64_t rows, int64_t cols,
                                krill_array row_start, krill_array columns, krill_array values,
                                const char *options) {
    return setup(solver, &(given_matrix){false, rows, cols, 0, row_start, columns, values},
                 options);
}

krill_status krill_solver_setup_coo(krill_solver *solver, int64_t n, int64_t entries,
                                    krill_array rows, krill_array columns, krill_array values,
                                    const char *options) {
    return setup(solver, &(given_matrix){true, n, n, entries, rows, columns, values}, options);
}

static krill_status change_system(krill_system *system, const krill_array *values,
                                  const char *text) {
    const double began = krill_seconds();
    krill_options given = system->given;
    krill_options options;
    KRILL_TRY(krill_read_options(text, &given, &options));
    if (values)
        krill_log(&options, KRILL_LOG_CALLS, "update(%s, \"%s\")",
                  krill_logged_array(&options, values).text, text ? text : "");
    else
        krill_log(&options, KRILL_LOG_CALLS, "configure(\"%s\")", text ? text : "");

    const int32_t running_on = (int32_t)krill_context_backend(system->context);
    if (options.backend != KRILL_AUTO && options.backend != running_on)
        return KRILL_FAIL(KRILL_ERROR_OPTION,
                          "the solver was set up with backend=%s; changing that takes a new setup",
                          krill_backend_names[running_on]);
    if (options.device != system->context->options.device)
        return KRILL_FAIL(KRILL_ERROR_OPTION, "changing the device takes a new setup");
    if (options.base != system->given.base)
        return KRILL_FAIL(KRILL_ERROR_OPTION,
                          "the solver was set up with base=%" PRId32
                          "; changing that takes a new setup",
                          system->given.base);
    KRILL_TRY(krill_system_change(system, values, &options));
    system->given = given;
    if (values) finish_timing(system, "update", began);
    return KRILL_SUCCESS;
}

static krill_status change(krill_solver *solver, const krill_array *values, const char *text) {
    krill_system *system = NULL;
    KRILL_TRY(krill_system_of(solver, &system));
    krill_enter(system->context);
    const krill_status status = krill_leave(system->context, change_system(system, values, text));
    return krill_named(&system->context->options, status);
}

krill_status krill_solver_update(krill_solver *solver, krill_array values, const char *options) {
    return change(solver, &values, options);
}

krill_status krill_solver_configure(krill_solver *solver, const char *options) {
    return change(solver, NULL, options);
}
