#include "solvers/solve/many.h"

#include "solvers/krylov/lockstep.h"
#include "solvers/solve/attempts.h"
#include "solvers/solve/residual.h"
#include "solvers/solve/stopping.h"
#include "solvers/system/setup.h"
#include "src/runtime/log.h"

#include <inttypes.h>

typedef struct group {
    krill_system *system;
    krill_problem *const *problems;
    krill_transform_terms terms; /* that all members see */
    krill_lockstep lockstep;
    krill_course courses[KRILL_MOST_COLUMNS];
} group;

bool krill_gains_together(const krill_system *system, int32_t count) {
    const krill_progress progress = {.options = &system->options,
                                     .monitor = system->hooks->monitor};
    return !krill_is_watched(&progress) && krill_lockstep_pays(&system->iteration, count);
}

static void use_vectors(krill_problem *problem, krill_iteration *iteration, void *saved_x) {
    problem->iteration = iteration;
    problem->saved_x = saved_x;
}

/* Gives the member its next run, or lets it go with its best x. */
static krill_status go_on(group *g, int32_t m) {
    krill_system *system = g->system;
    krill_problem *problem = g->problems[m];
    krill_run *run = &g->courses[m].run;
    bool goes_on = false;
    if (krill_same_terms(&g->terms, &system->transform.terms)) {
        KRILL_TRY(krill_aim_next_run(problem, &g->courses[m], &goes_on));
    } else {
        system->transform.terms = g->terms;
        krill_follow_transform(system);
    }
    g->lockstep.runs[m] = goes_on ? &run->recurrence : NULL;
    g->lockstep.states[m] = &run->state;
    return goes_on || problem->verdict.reason == KRILL_REASON_CONVERGED ? KRILL_SUCCESS
                                                                        : krill_leave_best(problem);
}

static krill_status admit(group *g, int32_t m) {
    krill_problem *problem = g->problems[m];
    use_vectors(problem, &g->lockstep.iterations[m],
                (char *)g->lockstep.spares + m * g->lockstep.pitch);
    KRILL_TRY(problem->has_begun ? krill_verify(problem) : krill_begin_problem(problem));
    krill_pace_attempt(problem);
    KRILL_TRY(krill_begin_attempt(problem, &g->courses[m]));
    if (m == 0) g->terms = g->system->transform.terms;
    g->lockstep.iterations[m].preconditioner = g->system->iteration.preconditioner;
    return go_on(g, m);
}

static krill_status run_members(group *g) {
    krill_lockstep *lockstep = &g->lockstep;
    for (int32_t m = 0; m < lockstep->count; m++) KRILL_TRY(admit(g, m));
    for (bool has_run = true; has_run;) {
        KRILL_TRY(krill_run_in_lockstep(&g->system->iteration, lockstep));
        has_run = false;
        for (int32_t m = 0; m < lockstep->count; m++) {
            if (!lockstep->runs[m]) continue;
            has_run = true;
            KRILL_TRY(krill_weigh_run(g->problems[m], &g->courses[m]));
            KRILL_TRY(go_on(g, m));
        }
    }
    return KRILL_SUCCESS;
}

krill_status krill_attempt_together(krill_system *system, int32_t count,
                                    krill_problem *const *problems) {
    krill_context *context = system->context;
    group *g = krill_borrow_on_host(context, 1, sizeof *g);
    if (!g) return KRILL_ERROR_MEMORY;
    g->system = system;
    g->problems = problems;
    KRILL_TRY(krill_begin_lockstep(&system->iteration, count, &g->lockstep));
    krill_log(&system->options.common, KRILL_LOG_SUMMARY, "solve: %" PRId32 " systems in lockstep",
              count);
    KRILL_TRY(run_members(g));
    for (int32_t m = 0; m < count; m++)
        use_vectors(problems[m], &system->iteration, system->saved_x);
    krill_end_lockstep(&g->lockstep);
    krill_pool_give_back(&context->host.pool, g);
    return KRILL_SUCCESS;
}
