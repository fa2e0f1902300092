/* Several recurrences on one system, whose products and preconditioning are done together.
 *
 * A method is not written for that. Its function is called for each member once for every stage,
 * and the operations do only what belongs to that stage. A stage ends at each call of an operator.
 */
#ifndef KRILL_SOLVERS_KRYLOV_LOCKSTEP_H
#define KRILL_SOLVERS_KRYLOV_LOCKSTEP_H

#include "solvers/krylov/recurrence.h"

/* The members' vectors lie `pitch` bytes apart, and their states follow each other. */
typedef struct krill_lockstep {
    int32_t count;
    int64_t pitch;
    krill_iteration iterations[KRILL_MOST_COLUMNS];
    void *spares; /* one more vector for each */
    void *room;   /* for the operators */
    /* Of each member that is to run, else null. */
    const krill_recurrence *runs[KRILL_MOST_COLUMNS];
    krill_krylov *states[KRILL_MOST_COLUMNS];
    krill_krylov fetched[KRILL_MOST_COLUMNS];
    krill_stage_of_work stage;
} krill_lockstep;

/* Whether it gains over one recurrence after another. */
bool krill_lockstep_pays(const krill_iteration *iteration, int32_t count);

/* Gives each member vectors like the iteration's, in one borrowed block. */
krill_status krill_begin_lockstep(const krill_iteration *iteration, int32_t count,
                                  krill_lockstep *lockstep);
void krill_end_lockstep(const krill_lockstep *lockstep);

/* As krill_run_recurrence, for the members that have a run, and with the iteration's operators. */
krill_status krill_run_in_lockstep(const krill_iteration *iteration, krill_lockstep *lockstep);

#endif
