/* Several right-hand sides: in groups where that gains, and else one after another. */
#include "solvers/solve/many.h"
#include "kernels/runtime/gpu/profiler.h"
#include "solvers/api/solve.h"
#include "solvers/system/setup.h"
#include "src/distributed/ranks.h"
#include "src/runtime/call.h"

#include <inttypes.h>

/* One call, and the first of its systems that failed. */
typedef struct batch {
    krill_system *system;
    krill_array b, x;
    krill_report *reports; /* or null */
    int64_t failed;
    krill_status status;
    krill_report failure;
} batch;

typedef struct member {
    krill_array b, x;
    krill_vector_pair pair;
    krill_history history;
    krill_problem problem;
    double seconds, transfer_seconds; /* its share of what was done for all */
} member;

/* Some systems in a row. A bit of `finished` stands for each that has its report. */
typedef struct group {
    int64_t first;
    int32_t count;
    uint32_t finished;
    member *members;
} group;

static void note_outcome(batch *all, int64_t column, krill_status status,
                         const krill_report *report) {
    if (all->reports) all->reports[column] = *report;
    if (status == KRILL_SUCCESS || (all->status != KRILL_SUCCESS && all->failed < column)) return;
    all->status = status;
    all->failed = column;
    all->failure = *report;
}

/* The solver's history is that of the last. */
static krill_status stage_member(const batch *all, const group *g, int32_t m) {
    krill_system *system = all->system;
    member *own = &g->members[m];
    own->b = krill_column_of(all->b, g->first + m);
    own->x = krill_column_of(all->x, g->first + m);
    own->pair = (krill_vector_pair){&own->b, &own->x, "b", "x", NULL, NULL, false};
    KRILL_TRY(krill_stage_pair(system, system->options.guess == KRILL_GUESS_X, &own->pair));
    krill_history *history = m == g->count - 1 ? &system->history : &own->history;
    own->problem = krill_problem_for(system, history, own->pair.staged_in, own->pair.staged_out);
    enum { USUAL_ITERATIONS = 1023 };
    return history == &system->history
               ? KRILL_SUCCESS
               : krill_reserve_history(system->context, system->options.maxit, USUAL_ITERATIONS,
                                       history);
}

static bool is_finished(const group *g, int32_t m) {
    return g->finished >> (uint32_t)m & 1U;
}

/* Gives the time since `began` to the unfinished members in equal shares. */
static void share_time(const batch *all, const group *g, double began) {
    const double left = g->count - __builtin_popcount(g->finished);
    const double seconds = krill_seconds() - began;
    for (int32_t m = 0; m < g->count; m++) {
        g->members[m].seconds += seconds / left;
        g->members[m].transfer_seconds += all->system->context->transfer_seconds / left;
    }
}

static krill_status finish_member(batch *all, group *g, int32_t m) {
    member *own = &g->members[m];
    krill_report report;
    all->system->context->transfer_seconds = own->transfer_seconds;
    const krill_status status =
        krill_finish_solve(all->system, KRILL_AS_IS, &own->problem, &own->pair,
                           krill_seconds() - own->seconds, &report);
    if (status != KRILL_NOT_CONVERGED) KRILL_TRY(status);
    note_outcome(all, g->first + m, status, &report);
    g->finished |= 1U << (uint32_t)m;
    return KRILL_SUCCESS;
}

static krill_status attempt_the_rest(const batch *all, const group *g) {
    krill_system *system = all->system;
    krill_problem *problems[KRILL_MOST_COLUMNS];
    int32_t count = 0;
    for (int32_t m = 0; m < g->count; m++)
        if (!is_finished(g, m)) problems[count++] = &g->members[m].problem;
    const double began = krill_seconds();
    system->context->transfer_seconds = 0;
    KRILL_TRY(krill_make_ready(system));
    if (krill_gains_together(system, count))
        KRILL_TRY(krill_attempt_together(system, count, problems));
    share_time(all, g, began);
    return KRILL_SUCCESS;
}

/* Those that converge are reported before any other can change the choice. Once one has, the rest
 * try the new one together. */
static krill_status solve_group(batch *all, group *g) {
    krill_system *system = all->system;
    const double began = krill_seconds();
    system->context->transfer_seconds = 0;
    for (int32_t m = 0; m < g->count; m++) KRILL_TRY(stage_member(all, g, m));
    share_time(all, g, began);
    int64_t activation = -1;
    for (int32_t next = 0; next < g->count; next++) {
        if (is_finished(g, next)) continue;
        if (activation != system->activations) {
            KRILL_TRY(attempt_the_rest(all, g));
            activation = system->activations;
            for (int32_t m = next; m < g->count; m++)
                if (!is_finished(g, m) &&
                    g->members[m].problem.verdict.reason == KRILL_REASON_CONVERGED)
                    KRILL_TRY(finish_member(all, g, m));
        }
        if (!is_finished(g, next)) KRILL_TRY(finish_member(all, g, next));
    }
    return KRILL_SUCCESS;
}

/* A lack of memory leaves some unfinished, which may do without when they are alone. */
static void try_group(batch *all, group *g) {
    krill_context *context = all->system->context;
    const krill_context_options *options = &all->system->options.common;
    krill_enter(context);
    krill_begin_range("solve", options->name);
    krill_log(options, KRILL_LOG_CALLS, "solve_many(%s, %s)",
              krill_logged_array(options, &all->b).text, krill_logged_array(options, &all->x).text);
    g->members = krill_borrow_on_host(context, g->count, sizeof *g->members);
    for (int32_t m = 0; g->members && m < g->count; m++) g->members[m] = (member){.seconds = 0};
    krill_status status = g->members ? solve_group(all, g) : KRILL_ERROR_MEMORY;
    for (int32_t m = 0; g->members && m < g->count; m++)
        krill_give_back(context, g->members[m].history.entries);
    if (status == KRILL_ERROR_MEMORY) krill_context_trim(context);
    krill_end_range();
    status = krill_leave(context, status);
    if (status == KRILL_SUCCESS || status == KRILL_ERROR_MEMORY) return;
    krill_report report;
    (void)krill_report_error(krill_named(options, status), 1, &report);
    for (int32_t m = 0; m < g->count; m++)
        if (!is_finished(g, m)) note_outcome(all, g->first + m, status, &report);
    g->finished = UINT32_MAX;
}

static void solve_the_rest(batch *all, const group *g) {
    for (int32_t m = 0; m < g->count; m++) {
        if (is_finished(g, m)) continue;
        const krill_array b = krill_column_of(all->b, g->first + m),
                          x = krill_column_of(all->x, g->first + m);
        krill_report report;
        note_outcome(
            all, g->first + m,
            krill_solve_one(all->system, (krill_request){KRILL_AS_IS, false}, &b, &x, &report),
            &report);
    }
}

/* A system's b may then be an earlier one's x, or be gone when it has to start again alone. */
static bool share_memory(const batch *all, int64_t count) {
    const krill_space *space = &all->system->iteration.space;
    return krill_overlap(all->b.data, all->x.data,
                         (size_t)(count * space->length) * krill_element_size(space));
}

static krill_status check_many(const krill_system *system, int64_t count, const krill_array *b,
                               const krill_array *x) {
    const krill_space *space = &system->iteration.space;
    KRILL_TRY(krill_open_call(system->context, KRILL_CALL_SOLVE_MANY));
    KRILL_TRY(krill_check_size(count, "the number of systems"));
    KRILL_TRY(krill_check_columns_of(b, space->type, count, space->length, "b"));
    KRILL_TRY(krill_check_columns_of(x, space->type, count, space->length, "x"));
    return krill_check_alike(system->context, count, "the number of systems");
}

krill_status krill_solver_solve_many(krill_solver *solver, int64_t count, krill_array b,
                                     krill_array x, krill_report *reports) {
    krill_system *system = NULL;
    krill_status status = krill_system_of(solver, &system);
    if (status == KRILL_SUCCESS) {
        krill_context *context = system->context;
        krill_enter(context);
        status =
            krill_named(&context->options, krill_leave(context, check_many(system, count, &b, &x)));
    }
    if (status != KRILL_SUCCESS) return krill_report_error(status, count, reports);

    batch all = {.system = system, .b = b, .x = x, .reports = reports};
    for (group g = {.first = 0}; g.first < count; g = (group){.first = g.first + g.count}) {
        g.count =
            (int32_t)(count - g.first < KRILL_MOST_COLUMNS ? count - g.first : KRILL_MOST_COLUMNS);
        if (krill_gains_together(system, g.count) && !share_memory(&all, count))
            try_group(&all, &g);
        else
            g.count = 1;
        solve_the_rest(&all, &g);
    }
    if (all.status == KRILL_SUCCESS) return KRILL_SUCCESS;
    return KRILL_FAIL(all.status, "system %" PRId64 ": %s",
                      all.failed + system->options.common.base, all.failure.message);
}
