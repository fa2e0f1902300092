/* The solver's life cycle: create, set up, update, configure, destroy. */
#include "solvers/api/solver.h"

#include "kernels/runtime/gpu/profiler.h"
#include "solvers/api/ranks.h"
#include "solvers/solve/nested.h"
#include "solvers/system/option_table.h"
#include "solvers/system/read_options.h"
#include "solvers/system/setup.h"
#include "src/distributed/assemble.h"
#include "src/distributed/stream.h"
#include "src/runtime/error.h"
#include "src/runtime/log.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void destroy_system(krill_system *system) {
    if (!system) return;
    if (system->context) {
        krill_enter(system->context);
        krill_call_alone(system->context);
        krill_release_system(system);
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
    if (system) krill_log(&system->options.common, KRILL_LOG_CALLS, "destroy()");
    destroy_system(system);
    krill_forget_modes(&(*solver)->hooks.modes);
    krill_forget_fields(&(*solver)->hooks.fields);
    krill_forget_lists(&(*solver)->hooks.lists);
    krill_disconnect((*solver)->hooks.connection);
    free(*solver);
    *solver = NULL;
    return KRILL_SUCCESS;
}

krill_status krill_copy_for(const krill_solver *solver,
                            krill_status (*copy)(krill_context *context, void *argument),
                            void *argument) {
    if (solver->system) return copy(solver->system->context, argument);
    krill_options options = krill_default_options();
    options.common.base = solver->hooks.base;
    krill_context *context = NULL;
    KRILL_TRY(krill_context_open(&options.common, false, KRILL_ON_HOST, &context));
    if (solver->hooks.has_stream) krill_use_stream(context, solver->hooks.stream);
    const krill_status status = copy(context, argument);
    krill_context_destroy(&context);
    return status;
}

krill_status krill_solver_set_base(krill_solver *solver, int32_t base) {
    KRILL_TRY(krill_check_solver(solver));
    if (base != 0 && base != 1)
        return KRILL_FAIL(KRILL_ERROR_OPTION, "the base must be 0 or 1, not %" PRId32, base);
    solver->hooks.base = base;
    return KRILL_SUCCESS;
}

int32_t krill_solver_ready(const krill_solver *solver) {
    return solver && solver->system;
}

static void finish_timing(krill_system *system, const char *call, double began) {
    system->setup_seconds = krill_seconds() - began;
    krill_log(&system->options.common, KRILL_LOG_SUMMARY,
              "%s: %" PRId64 " rows, %" PRId64
              " entries, %s layout, backend=%s method=%s precond=%s, %.3g s",
              call, krill_rows_in_all(&system->iteration.space), system->matrix.entries_in_all,
              system->has_matrix ? krill_layout_name(&system->matrix.square) : "matrix-free",
              krill_backend_names[krill_context_backend(system->context)],
              system->choice.method->name, system->choice.precond->name, system->setup_seconds);
}

static krill_status build_from_storage(krill_system *system, const krill_storage *storage) {
    krill_context *context = system->context;
    const krill_distributed_matrix *matrix = &system->matrix;
    KRILL_TRY(krill_assemble_rank_storage(context, storage, &system->hooks->lists, &system->matrix,
                                          &system->assembly));
    /* A lone rank that has nothing left to send itself runs the serial code. */
    if (krill_is_global(context) && krill_rank_count(context) == 1 && matrix->halo.ghosts == 0 &&
        matrix->terms.units == 0) {
        system->matrix.terms = (krill_term_route){.source = NULL};
        krill_detach_ranks(context);
    }
    /* Sorting needs more memory than anything after it, so that goes before the rest comes. */
    krill_context_trim(context);
    memcpy(system->box, storage->shape.box, sizeof system->box);
    return krill_system_build(system, (krill_new_values){storage->parts, storage->values});
}

static krill_status build_from_product(krill_system *system, const krill_source *source) {
    krill_context *context = system->context;
    if (context->ranks && krill_shares_rows(&system->hooks->lists))
        return KRILL_FAIL(KRILL_ERROR_STATE, "shared rows need a matrix, and not a product");
    if (context->ranks)
        KRILL_TRY(krill_make_partition(context, source->n, &system->matrix.halo.partition));
    system->product = source->product;
    system->iteration.space = krill_space_of(context, &system->matrix, source->type, source->n);
    system->transform.matrix = krill_callback_operator(&system->iteration.space, &system->product);
    KRILL_TRY(krill_reserve_equations(&system->iteration.space, NULL, &system->equations));
    return krill_system_change(system, (krill_new_values){0, NULL}, &system->options);
}

static krill_leaning leaning_of(const krill_source *source) {
    const krill_storage *storage = source->storage;
    if (!storage)
        return (krill_leaning){0, source->product.memory == KRILL_DEVICE_MEMORY, KRILL_ON_HOST};
    const int32_t device =
        storage->values->data ? krill_gpu_locate(storage->values->data) : KRILL_ON_HOST;
    return (krill_leaning){(double)storage->shape.rows * storage->shape.block,
                           device != KRILL_ON_HOST, device};
}

static krill_status build(krill_system *system, const krill_source *source, double began) {
    const krill_options *options = &system->options;
    krill_context *context = system->context;
    krill_begin_range("setup", options->common.name);
    krill_enter(context);
    if (system->hooks->has_stream) krill_use_stream(context, system->hooks->stream);
    krill_status status = krill_open_stream_order(context);
    if (status == KRILL_SUCCESS)
        status = source->storage ? build_from_storage(system, source->storage)
                                 : build_from_product(system, source);
    if (status == KRILL_SUCCESS) {
        krill_context_trim(context);
        finish_timing(system, "setup", began);
    }
    status = krill_leave(context, status);
    krill_end_range();
    return status;
}

static void log_setup(const krill_options *options, const krill_source *source, const char *text) {
    const krill_storage *storage = source->storage;
    if (storage)
        krill_log(&options->common, KRILL_LOG_CALLS, "%s(%" PRId64 ", %s, %s, %s, \"%s\")",
                  source->call, storage->shape.rows,
                  krill_logged_array(&options->common, storage->first).text,
                  krill_logged_array(&options->common, storage->second).text,
                  krill_logged_array(&options->common, storage->values).text, text);
    else
        krill_log(&options->common, KRILL_LOG_CALLS, "%s(%" PRId64 ", %s, \"%s\")", source->call,
                  source->n, krill_type_name(source->type), text);
}

/* As far as a system with a context. */
static krill_status open_system(krill_agreement *agreement, const krill_hooks *hooks,
                                const krill_source *source, const char *text, krill_options *given,
                                krill_options *options, krill_system **system) {
    KRILL_TRY(krill_agree_on_call(agreement, KRILL_CALL_SETUP));
    given->common.sink = &hooks->log;
    const krill_storage *storage = source->storage;
    if (storage && storage->shape.block > 1) given->block = storage->shape.block;
    KRILL_TRY(krill_read_options(text, given, options));
    log_setup(options, source, text ? text : "");
    KRILL_TRY(krill_check_request(agreement, hooks, storage ? storage->values->type : source->type,
                                  storage ? storage->parts : 0, options));
    *system = calloc(1, sizeof **system);
    if (!*system) return KRILL_FAIL(KRILL_ERROR_MEMORY, "out of host memory for a solver");
    (*system)->hooks = hooks;
    (*system)->nesting = &krill_nested_solvers;
    (*system)->options = *options;
    return krill_open_on_ranks(agreement, &options->common, leaning_of(source),
                               &(*system)->context);
}

/* The old system stays until the new one is whole. */
static krill_status set_up(krill_solver *solver, const krill_source *source, const char *text) {
    const double began = krill_seconds();
    krill_agreement agreement = {.connection = krill_connection_of(solver)};
    krill_options given = krill_default_options(), options = given;
    krill_system *system = NULL;
    const krill_status opened =
        open_system(&agreement, &solver->hooks, source, text, &given, &options, &system);
    const krill_status status =
        opened == KRILL_SUCCESS ? build(system, source, began) : krill_meet(&agreement, opened);
    destroy_system(status == KRILL_SUCCESS ? solver->system : system);
    if (status == KRILL_SUCCESS) {
        solver->system = system;
        solver->given = given;
        solver->hooks.modes_seen = solver->hooks.modes.serial;
    }
    return krill_named(&options.common, status);
}

krill_status krill_before_set_up(const krill_solver *solver, krill_status status) {
    return krill_refuse_call(solver ? krill_connection_of(solver) : NULL, status);
}

krill_status krill_before_change(const krill_solver *solver, krill_status status) {
    const krill_ranks *ranks = solver && solver->system ? solver->system->context->ranks : NULL;
    return krill_refuse_call(ranks ? ranks->agreement.connection : NULL, status);
}

krill_status krill_set_up(krill_solver *solver, const krill_source *source, const char *options) {
    KRILL_TRY(krill_check_solver(solver));
    const fenv_t callers = krill_hold_fenv();
    const krill_status status = set_up(solver, source, options);
    krill_restore_fenv(&callers);
    return status;
}

/* The key of an option that only a set-up may change, if `options` does, or else null. */
static const char *fixed_option_changed(const krill_system *system, const krill_options *options) {
    const krill_options *old = &system->options;
    if (options->common.backend != KRILL_AUTO &&
        options->common.backend != (int32_t)krill_context_backend(system->context))
        return "backend";
    if (options->common.device != old->common.device) return "device";
    if (system->context->ranks && options->common.gpu_aware != old->common.gpu_aware)
        return "gpu_aware";
    if (options->common.transport != old->common.transport) return "transport";
    if (options->common.stored != old->common.stored) return "stored";
    if (krill_block_of(options) != krill_block_of(old)) return "block";
    return options->common.base != old->common.base ? "base" : NULL;
}

static krill_status change(krill_solver *solver, krill_new_values values, const char *text) {
    krill_system *system = solver->system;
    const double began = krill_seconds();
    krill_options given = solver->given;
    krill_options options;
    KRILL_TRY(krill_open_call(system->context,
                              values.count > 0 ? KRILL_CALL_UPDATE : KRILL_CALL_CONFIGURE));
    KRILL_TRY(krill_read_options(text, &given, &options));
    if (values.count > 0)
        krill_log(&options.common, KRILL_LOG_CALLS, "update(%s%s, \"%s\")",
                  krill_logged_array(&options.common, values.parts).text,
                  values.count > 1 ? ", ..." : "", text ? text : "");
    else
        krill_log(&options.common, KRILL_LOG_CALLS, "configure(\"%s\")", text ? text : "");

    const char *fixed = fixed_option_changed(system, &options);
    if (fixed)
        return KRILL_FAIL(KRILL_ERROR_OPTION, "changing the option %s takes a new setup", fixed);
    krill_ranks *ranks = system->context->ranks;
    if (ranks)
        KRILL_TRY(krill_check_request(&ranks->agreement, system->hooks,
                                      system->iteration.space.type, values.count, &options));
    KRILL_TRY(krill_system_change(system, values, &options));
    solver->given = given;
    krill_context_set_options(system->context, &options.common);
    /* The captured graph follows the size of the grids. */
    krill_follow_transform(system);
    if (values.count > 0) finish_timing(system, "update", began);
    return KRILL_SUCCESS;
}

krill_status krill_change(krill_solver *solver, krill_new_values values, const char *options) {
    krill_system *system = NULL;
    KRILL_TRY(krill_system_of(solver, &system));
    krill_enter(system->context);
    krill_begin_range(values.count > 0 ? "update" : "configure", system->options.common.name);
    const krill_status status = change(solver, values, options);
    krill_end_range();
    return krill_named(&system->options.common, krill_leave(system->context, status));
}

krill_status krill_solver_configure(krill_solver *solver, const char *options) {
    return krill_change(solver, (krill_new_values){0, NULL}, options);
}
