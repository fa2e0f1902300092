/* Gives a system the preconditioner, the vectors and the captured graph for its choice. */
#ifndef KRILL_SOLVERS_SYSTEM_SETUP_H
#define KRILL_SOLVERS_SYSTEM_SETUP_H

#include "solvers/system/system.h"

/* The numbers and options that a preconditioner is to follow, which need not be in force yet. */
typedef struct krill_numbers {
    const krill_options *options;
    const krill_value_facts *facts;
    const void *values; /* in the pattern's order; null for those in force, until they are needed */
    bool were_used;     /* set once the system's preconditioner has been computed from them */
    krill_node_shape nodes; /* from the statistics of them, or zero */
} krill_numbers;

krill_status krill_need_values(krill_system *system, krill_numbers *numbers);

/* The first gives a new plan a guess of what its exact choice costs. The second gives it the
 * forecast if it needs that on this occasion, and is collective. */
void krill_guess_costs(const krill_system *system, krill_plan *plan, const krill_numbers *numbers);
krill_status krill_foresee_costs(const krill_system *system, krill_plan *plan,
                                 const krill_numbers *numbers, krill_occasion occasion);

/* All that can fail. `reuse` is for a preconditioner that suits the
 * choice already. Moves on in the plan if auto's choice cannot be built. The system is not ready
 * afterwards, whatever the status. */
krill_status krill_set_up_choice(krill_system *system, krill_plan *plan, krill_numbers *numbers,
                                 int32_t reuse);

/* Puts the system's plan to work, once that is set up and the values and options are in force. */
void krill_activate_choice(krill_system *system);

/* Both of those, with the values in force. */
krill_status krill_renew_choice(krill_system *system, int32_t reuse);

/* Remakes what a failure or a change of plan has cost the system, if anything. */
krill_status krill_make_ready(krill_system *system);

/* Gives the iteration the operators of the transform as it is now, and a captured graph of them. */
void krill_follow_transform(krill_system *system);

#endif
