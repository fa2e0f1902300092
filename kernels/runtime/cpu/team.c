#include "kernels/runtime/cpu/team.h"

#include "kernels/runtime/clock.h"
#include "kernels/runtime/environment.h"

#include <math.h>

#ifdef _OPENMP
#include <omp.h>
#else
#define omp_get_max_threads() 1
#define omp_get_num_threads() 1
#define omp_get_thread_num() 0
#endif

/* In seconds. A shorter delay is not the scheduler's. The team may save up the next, and lose the
 * last. */
static const double SHORTEST_DELAY = 5e-4, MOST_CREDIT = 0.05, MOST_DEBT = 0.01;

/* It then rests for so many times what it has lost, but no longer than so many seconds. */
static const double REST = 32, LONGEST_REST = 2;

static _Thread_local struct { double balance, rests_until; } team;

int32_t krill_team_size(void) {
    return omp_get_max_threads();
}

bool krill_team_pays(void) {
    if (team.rests_until > 0 && krill_seconds() >= team.rests_until) team.rests_until = 0;
    return team.rests_until == 0;
}

/* For work that has just ended, and would have taken the caller so long alone. */
static void note_team(double began, double alone) {
    const double now = krill_seconds();
    const double gain = alone - (now - began);
    if (gain > 0 || gain < -SHORTEST_DELAY) team.balance = fmin(team.balance + gain, MOST_CREDIT);
    if (team.balance > -MOST_DEBT) return;
    team.rests_until = now + fmin(-REST * team.balance, LONGEST_REST);
    team.balance = 0;
}

static void raise_slot(krill_maxima *maxima, int32_t slot, int64_t value) {
    int64_t *most = &maxima->slot[slot];
    int64_t seen = __atomic_load_n(most, __ATOMIC_RELAXED);
    while (seen < value && !__atomic_compare_exchange_n(most, &seen, value, true, __ATOMIC_RELAXED,
                                                        __ATOMIC_RELAXED))
        continue;
}

typedef struct team_job {
    void (*work)(void *shared, krill_team_member *self);
    void *shared;
    krill_maxima maxima;
    double alone;
} team_job;

static void work_as_member(team_job *job) {
    krill_team_member self = {.thread = omp_get_thread_num(), .threads = omp_get_num_threads()};
    /* The threads belong to the caller's program, which may have turned traps on in them. */
    const fenv_t callers = krill_hold_fenv();
    const double began = krill_seconds();
    job->work(job->shared, &self);
    if (self.thread == 0 && self.share > 0)
        job->alone = (krill_seconds() - began - self.idle_seconds) / self.share;
    for (int32_t slot = 0; slot < KRILL_MAXIMA; slot++)
        raise_slot(&job->maxima, slot, self.maxima.slot[slot]);
    krill_restore_fenv(&callers);
}

krill_maxima krill_run_team(void (*work)(void *shared, krill_team_member *self), void *shared) {
    team_job job = {.work = work, .shared = shared};
    const double began = krill_seconds();
#pragma omp parallel default(none) shared(job)
    work_as_member(&job);
    note_team(began, job.alone);
    return job.maxima;
}
