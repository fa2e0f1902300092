#include "solvers/solve/nested.h"

#include "solvers/solve/report.h"
#include "solvers/system/read_options.h"
#include "solvers/system/update.h"
#include "src/matrix/inspect.h"
#include "src/runtime/indices.h"

#include <stdio.h>
#include <string.h>

/* An inner solve need only be rough. */
static const double INNER_RTOL = 1e-2;
enum { INNER_MAXIT = 100 };

/* It owns the blocks that its system takes from the pools. */
struct krill_nested {
    krill_system system;
    krill_nest nest;    /* whose values are long gone */
    krill_hooks hooks;  /* unless it shares the matrix: nothing but modes, which are not its own */
    bool shares_matrix; /* with the outer solver */
    bool is_alone;      /* whether it was made with no ranks */
    bool has_moved;     /* in an update */
    int64_t modes_serial, fields_serial;
    krill_linear_map *callback;
};

static bool asks_to_iterate(const krill_options *options) {
    return options->method != KRILL_AUTO || options->maxit >= 0 || options->rtol >= 0 ||
           options->atol > 0;
}

static bool may_be_cycle(const krill_options *outer, const char *prefix) {
    krill_options options = krill_default_options();
    options.maxit = -1;
    return krill_read_nested_options(NULL, outer, prefix, &options) == KRILL_SUCCESS &&
           !asks_to_iterate(&options) &&
           (options.precond == KRILL_AUTO ||
            krill_precond_at(options.precond)->purpose == KRILL_FOR_ELLIPTIC);
}

/* A part sees no iterations, so it has nothing by which to judge a reuse. */
static krill_status options_for(const krill_nested *nested, const krill_options *outer,
                                krill_options *options, bool *iterates) {
    const krill_nest *nest = &nested->nest;
    *options = krill_default_options();
    options->common = outer->common;
    options->common.log = KRILL_LOG_NONE;
    (void)snprintf(options->common.name, sizeof options->common.name, "%.48s%s%s",
                   outer->common.name, outer->common.name[0] ? "_" : "",
                   nest->prefix ? nest->prefix : "");
    options->maxit = -1;
    options->guess = KRILL_GUESS_ZERO;
    options->test = KRILL_TEST_PLAIN;
    options->ordering = outer->ordering;
    options->factor_memory = outer->factor_memory;
    if (nest->block > 0) options->block = nest->block;
    if (nested->shares_matrix) {
        options->block = outer->block;
        options->nullspace = outer->nullspace;
    }
    KRILL_TRY(krill_read_nested_options(nest->defaults, outer, nest->prefix, options));
    if (options->common.is_quiet) options->common.log = KRILL_LOG_NONE;
    *iterates = !nest->is_part || asks_to_iterate(options);
    if (options->rtol < 0) options->rtol = INNER_RTOL;
    if (options->maxit < 0) options->maxit = INNER_MAXIT;
    if (!*iterates && options->reuse == KRILL_AUTO) options->reuse = KRILL_REUSE_REFRESH;
    return KRILL_SUCCESS;
}

/* Coordinates show how many unknowns a node has here. */
static krill_status take_modes(krill_nested *nested, const krill_modes *modes) {
    const krill_space *space = &nested->nest.space;
    const bool shows_block = modes->are_coordinates && modes->count > 0 && modes->map.rows == 0;
    int64_t block = shows_block ? space->length / modes->count : nested->nest.block;
    KRILL_TRY(krill_max_over_ranks(space->context, 1, &block));
    bool is_misfit = krill_check_modes(modes, space, block > 0 ? block : 1) != KRILL_SUCCESS;
    KRILL_TRY(krill_on_any_rank(space->context, &is_misfit));
    if (is_misfit) return KRILL_SUCCESS;
    nested->nest.block = block;
    nested->hooks.modes = *modes;
    return KRILL_SUCCESS;
}

/* The pattern is in the form of an assembly already, but for the width of its row starts. */
static krill_status adopt_pattern(krill_context *context, const krill_csr *pattern,
                                  krill_assembly *assembly) {
    *assembly = (krill_assembly){.pattern = *pattern,
                                 .terms = pattern->entries,
                                 .parts = {1, {pattern->entries}, {"the array of values"}, false}};
    if (!pattern->row_start.wide) {
        krill_indices *starts = &assembly->pattern.row_start;
        *starts = krill_new_indices(context, pattern->rows + 1, true, KRILL_BLOCK_KEPT);
        if (!starts->data) return KRILL_ERROR_MEMORY;
        krill_copy_indices(context, pattern->rows + 1, pattern->row_start, KRILL_IDENTITY, *starts);
    }
    return krill_longest_row(context, pattern, &assembly->longest_row);
}

static krill_status build(krill_system *system, const krill_space *space, const krill_csr *pattern,
                          const void *values) {
    const krill_array array = krill_array_of(values, space->type, pattern->entries);
    if (space->halo) system->matrix.halo = *space->halo;
    KRILL_TRY(adopt_pattern(system->context, pattern, &system->assembly));
    return krill_system_build(system, (krill_new_values){1, &array});
}

static krill_status create(const krill_subject *subject, const krill_nest *nest,
                           krill_nested **made) {
    krill_context *context = nest->space.context;
    krill_nested *nested = *made =
        krill_pool_take(&context->host.pool, 1, sizeof *nested, KRILL_BLOCK_KEPT);
    if (!nested) return KRILL_ERROR_MEMORY;
    const krill_hooks *outer = subject->outer->hooks;
    memset(nested, 0, sizeof *nested);
    nested->nest = *nest;
    nested->shares_matrix = nest->pattern == &subject->assembly->pattern;
    nested->is_alone = !context->ranks;
    nested->modes_serial = outer->modes.serial;
    nested->fields_serial = outer->fields.serial;
    nested->callback = outer->preconditioner.function;
    krill_system *system = &nested->system;
    system->context = context;
    system->hooks = nested->shares_matrix ? outer : &nested->hooks;
    system->nesting = subject->nesting;
    if (nest->takes_modes) KRILL_TRY(take_modes(nested, subject->modes));
    bool iterates = true;
    KRILL_TRY(options_for(nested, subject->options, &system->options, &iterates));
    system->only_preconditions = !iterates;

    const void *owner = krill_set_owner(context, nested);
    const krill_status status = build(system, &nest->space, nest->pattern, nest->values);
    krill_set_owner(context, owner);
    if (status == KRILL_SUCCESS || status == KRILL_ERROR_MEMORY || !nest->prefix) return status;
    return KRILL_FAIL(status, "in the %s solver: %s", nest->prefix, krill_message());
}

/* A graph of the outer iteration holds the addresses of one that only preconditions. */
static krill_status update(krill_nested *nested, const void *values) {
    krill_system *system = &nested->system;
    const krill_array array =
        krill_array_of(values, system->iteration.space.type, system->assembly.pattern.entries);
    const int64_t builds = system->computed.builds;
    const krill_operator before = system->transform.preconditioner;
    const void *owner = krill_set_owner(system->context, nested);
    const krill_status status =
        krill_system_change(system, (krill_new_values){1, &array}, &system->options);
    krill_set_owner(system->context, owner);
    const krill_operator *after = &system->transform.preconditioner;
    nested->has_moved = system->only_preconditions && !(before.waits && after->waits) &&
                        (system->computed.builds != builds || after->apply != before.apply ||
                         after->diagonal != before.diagonal || after->uniform != before.uniform);
    return status;
}

static bool suits(const krill_nested *nested, const krill_subject *subject) {
    const krill_system *system = &nested->system;
    const krill_hooks *hooks = subject->outer->hooks;
    krill_options wanted;
    bool iterates = true;
    char texts[2][KRILL_OPTIONS_TEXT_SIZE];
    if (options_for(nested, subject->options, &wanted, &iterates) != KRILL_SUCCESS) return false;
    krill_options_text(&wanted, texts[0], sizeof texts[0]);
    krill_options_text(&system->options, texts[1], sizeof texts[1]);
    if (strcmp(texts[0], texts[1]) != 0 || iterates == system->only_preconditions ||
        nested->has_moved)
        return false;
    if ((nested->shares_matrix || nested->nest.takes_modes) &&
        nested->modes_serial != hooks->modes.serial)
        return false;
    return !nested->shares_matrix || (nested->fields_serial == hooks->fields.serial &&
                                      nested->callback == hooks->preconditioner.function);
}

static const krill_value_facts *facts(const krill_nested *nested) {
    return &nested->system.facts;
}

static const krill_preconditioner_kind *precond(const krill_nested *nested) {
    return nested->system.choice.precond;
}

static krill_status solve(krill_system *system, const void *b, void *x) {
    const double began = krill_seconds();
    krill_problem problem = krill_problem_for(system, &system->history, b, x);
    krill_account account;
    problem.keeps_last_iterate = true;
    KRILL_TRY(krill_solve_system(&problem, system, KRILL_AS_IS, &account));
    if (system->options.common.log > KRILL_LOG_NONE)
        (void)krill_report_verdict(&problem, &account, krill_seconds() - began,
                                   &(krill_report){.converged = 0});
    return KRILL_SUCCESS;
}

/* The outer iteration expects the context's maxima to be clear. */
static krill_status solve_apart(const krill_operator *self, const void *x, void *y) {
    krill_nested *nested = (krill_nested *)self->data;
    krill_context *context = self->space.context;
    krill_ranks *ranks = context->ranks;
    const void *owner = krill_set_owner(context, nested);
    if (nested->is_alone) context->ranks = NULL;
    const krill_status status = solve(&nested->system, x, y);
    context->ranks = ranks;
    krill_set_owner(context, owner);
    krill_give_back_owned(context, nested, KRILL_BLOCK_BORROWED);
    krill_zeroed_maxima(context);
    return status;
}

static void apply(const krill_operator *self, const void *x, void *y) {
    krill_apply_on_host(self, solve_apart, x, y);
}

static krill_operator as_operator(krill_nested *nested) {
    if (nested->system.only_preconditions) return nested->system.transform.preconditioner;
    return (krill_operator){
        .space = nested->system.iteration.space, .data = nested, .waits = true, .apply = apply};
}

static void release(krill_nested *nested) {
    krill_release_system(&nested->system);
    krill_give_back_owned(nested->system.context, nested, KRILL_BLOCK_KEPT);
}

const krill_nesting krill_nested_solvers = {may_be_cycle, create,  update,      suits,
                                            facts,        precond, as_operator, release};
