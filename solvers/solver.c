/* The solver's life cycle: create, set up, update, configure, destroy. */
#include "solvers/solver.h"

#include "src/error.h"
#include "src/log.h"

#include <inttypes.h>
#include <stdlib.h>

/* With fewer rows, launches and transfers cost more than the GPU saves. */
enum { FEWEST_ROWS_FOR_GPU = 10000 };

static void destroy_system(krill_system *system) {
    if (!system) return;
    if (system->context) {
        krill_enter(system->context);
        krill_iteration_discard(&system->iteration);
        if (system->transposed) krill_iteration_discard(&system->transposed->iteration);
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
    krill_forget_modes(&(*solver)->hooks.modes);
    free(*solver);
    *solver = NULL;
    return KRILL_SUCCESS;
}

int32_t krill_solver_ready(const krill_solver *solver) {
    return solver && solver->system;
}

static void finish_timing(krill_system *system, const char *call, double began) {
    system->setup_seconds = krill_seconds() - began;
    krill_log(&system->context->options, KRILL_LOG_SUMMARY,
              "%s: %" PRId64 " rows, %" PRId64
              " entries, %s layout, backend=%s method=%s precond=%s, %.3g s",
              call, system->iteration.space.length, system->assembly.pattern.entries,
              system->has_matrix ? krill_layout_name(&system->matrix) : "matrix-free",
              krill_backend_names[krill_context_backend(system->context)],
              krill_method_names[system->choice.method],
              krill_precond_names[system->choice.precond], system->setup_seconds);
}

/* What solves under these options need, beside the matrix and the method. */
static krill_status reserve_for(krill_system *system, const krill_options *options) {
    if (options->nullspace == KRILL_NULLSPACE_CONSTANT && !system->constant.vectors)
        KRILL_TRY(krill_constant_null_space(&system->iteration.space, &system->constant));
    return krill_reserve_history(system->context, options->maxit, &system->history);
}

static krill_status build_from_storage(krill_system *system, const krill_storage *storage) {
    KRILL_TRY(krill_assemble_storage(system->context, storage, &system->assembly));
    /* Sorting needs more memory than anything after it, so that goes before the rest comes. */
    krill_context_trim(system->context);
    return krill_system_build(system, (krill_new_values){storage->parts, storage->values});
}

static krill_status build_from_product(krill_system *system, const krill_source *source) {
    const krill_options options = system->context->options;
    system->product = source->product;
    system->iteration.space = (krill_space){system->context, source->type, source->n};
    system->iteration.matrix = krill_callback_operator(&system->iteration.space, &system->product);
    return krill_system_change(system, (krill_new_values){0, NULL}, &options);
}

/* Values that are on a GPU already choose it, and that very one. */
static krill_status open_context(krill_system *system, const krill_source *source,
                                 const krill_options *options) {
    const krill_storage *storage = source->storage;
    const int32_t device =
        storage && storage->values->data ? krill_gpu_locate(storage->values->data) : KRILL_ON_HOST;
    const bool gpu_pays =
        storage ? device != KRILL_ON_HOST ||
                      (double)storage->shape.rows * storage->shape.block >= FEWEST_ROWS_FOR_GPU
                : source->product.memory == KRILL_DEVICE_MEMORY;
    return krill_context_open(options, gpu_pays, device, &system->context);
}

static krill_status build(krill_system *system, const krill_source *source,
                          const krill_options *options) {
    const double began = krill_seconds();
    KRILL_TRY(open_context(system, source, options));
    krill_context *context = system->context;
    krill_enter(context);
    if (system->hooks->has_stream) krill_use_stream(context, system->hooks->stream);
    krill_status status = source->storage ? build_from_storage(system, source->storage)
                                          : build_from_product(system, source);
    if (status == KRILL_SUCCESS) status = reserve_for(system, options);
    if (status == KRILL_SUCCESS) {
        krill_context_trim(context);
        finish_timing(system, "setup", began);
    }
    return krill_leave(context, status);
}

static void log_setup(const krill_options *options, const krill_source *source, const char *text) {
    const krill_storage *storage = source->storage;
    if (storage)
        krill_log(options, KRILL_LOG_CALLS, "%s(%" PRId64 ", %s, %s, %s, \"%s\")", source->call,
                  storage->shape.rows, krill_logged_array(options, &storage->first).text,
                  krill_logged_array(options, &storage->second).text,
                  krill_logged_array(options, storage->values).text, text);
    else
        krill_log(options, KRILL_LOG_CALLS, "%s(%" PRId64 ", %s, \"%s\")", source->call, source->n,
                  krill_type_name(source->type), text);
}

/* The old system stays until the new one is whole. */
static krill_status set_up(krill_solver *solver, const krill_source *source, const char *text) {
    krill_options given = krill_default_options();
    given.logger = solver->hooks.logger;
    given.logger_user = solver->hooks.logger_user;
    krill_options options;
    KRILL_TRY(krill_read_options(text, &given, &options));
    log_setup(&options, source, text ? text : "");

    krill_system *system = calloc(1, sizeof *system);
    if (!system) return KRILL_FAIL(KRILL_ERROR_MEMORY, "out of host memory for a solver");
    system->hooks = &solver->hooks;
    system->given = given;
    const krill_status status = build(system, source, &options);
    destroy_system(status == KRILL_SUCCESS ? solver->system : system);
    if (status == KRILL_SUCCESS) solver->system = system;
    return krill_named(&options, status);
}

krill_status krill_set_up(krill_solver *solver, const krill_source *source, const char *options) {
    if (!solver) return KRILL_FAIL(KRILL_ERROR_NULL, "the solver is null");
    const fenv_t callers = krill_hold_fenv();
    const krill_status status = set_up(solver, source, options);
    krill_restore_fenv(&callers);
    return status;
}

/* The key of an option that only a set-up may change, if `options` does, or else null. */
static const char *fixed_option_changed(const krill_system *system, const krill_options *options) {
    const krill_options *old = &system->context->options;
    if (options->backend != KRILL_AUTO &&
        options->backend != (int32_t)krill_context_backend(system->context))
        return "backend";
    if (options->device != old->device) return "device";
    if (options->stored != old->stored) return "stored";
    if (options->block != old->block) return "block";
    return options->base != old->base ? "base" : NULL;
}

static krill_status change(krill_system *system, krill_new_values values, const char *text) {
    const double began = krill_seconds();
    krill_options given = system->given;
    krill_options options;
    KRILL_TRY(krill_read_options(text, &given, &options));
    if (values.count > 0)
        krill_log(&options, KRILL_LOG_CALLS, "update(%s%s, \"%s\")",
                  krill_logged_array(&options, values.parts).text, values.count > 1 ? ", ..." : "",
                  text ? text : "");
    else
        krill_log(&options, KRILL_LOG_CALLS, "configure(\"%s\")", text ? text : "");

    const char *fixed = fixed_option_changed(system, &options);
    if (fixed)
        return KRILL_FAIL(KRILL_ERROR_OPTION, "changing the option %s takes a new setup", fixed);
    KRILL_TRY(reserve_for(system, &options));
    KRILL_TRY(krill_system_change(system, values, &options));
    system->given = given;
    if (values.count > 0) finish_timing(system, "update", began);
    return KRILL_SUCCESS;
}

krill_status krill_change(krill_solver *solver, krill_new_values values, const char *options) {
    krill_system *system = NULL;
    KRILL_TRY(krill_system_of(solver, &system));
    krill_enter(system->context);
    const krill_status status = krill_leave(system->context, change(system, values, options));
    return krill_named(&system->context->options, status);
}

krill_status krill_solver_configure(krill_solver *solver, const char *options) {
    return krill_change(solver, (krill_new_values){0, NULL}, options);
}
