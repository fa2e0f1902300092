/* One unbroken run of a method's recurrence. */
#ifndef KRILL_SOLVERS_KRYLOV_RECURRENCE_H
#define KRILL_SOLVERS_KRYLOV_RECURRENCE_H

#include "solvers/krylov/iteration.h"
#include "solvers/krylov/pace.h"

/* How a run gets under way: from its residual, or from a state that has halted or only paused. */
typedef enum krill_opening { KRILL_STARTS, KRILL_RESUMES, KRILL_GOES_ON } krill_opening;

typedef struct krill_recurrence {
    krill_opening opening;
    void *x;
    /* Null, or a vector in which the run gathers its moves, and which ends as the x before it. */
    void *correction;
    const void *residual;   /* to start from; it may be the iteration's r */
    double norm2;           /* of that */
    double target, ceiling; /* for the recurrence's residual, in the chosen norm */
    double reference;       /* what the history shows it relative to */
    int64_t iterations;     /* so far in this solve */
    int64_t expected;       /* a guess at how many this run will take, or 0 */
    int32_t breakdowns;
    const krill_progress *progress;
    krill_pace *pace;
} krill_recurrence;

/* Whether a run may go on from this state, with only q used in between. */
bool krill_can_resume(krill_iteration *iteration, const krill_krylov *state);

/* A run has three steps. The first makes its state, the second iterates until that halts, and the
 * third brings x up to date. The context's maxima then have the last move, as end_run leaves it. */
void krill_begin_recurrence(krill_iteration *iteration, const krill_recurrence *run,
                            krill_krylov *state);
krill_status krill_run_recurrence(krill_iteration *iteration, const krill_recurrence *run,
                                  krill_krylov *state);
void krill_end_recurrence(krill_iteration *iteration, const krill_recurrence *run,
                          const krill_krylov *state);

/* Parts of the second: what comes before the iterations, and what the host must do between them.
 * That may halt the state, and gives the last iteration before it is needed again. */
void krill_open_recurrence(krill_iteration *iteration, const krill_recurrence *run);
krill_status krill_review_recurrence(krill_iteration *iteration, const krill_recurrence *run,
                                     krill_krylov *state, int64_t *until);

#endif
