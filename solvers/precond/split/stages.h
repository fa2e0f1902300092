/* The list of a split's stages, and their application. */
#ifndef KRILL_SOLVERS_PRECOND_SPLIT_STAGES_H
#define KRILL_SOLVERS_PRECOND_SPLIT_STAGES_H

#include "solvers/precond/split/parts.h"

/* Adds a stage for some fields, whose coupling has the columns of others, or of none. */
krill_status krill_add_stage(krill_split_state *self, uint32_t fields, uint32_t coupled,
                             krill_split_stage stage);

/* Takes the memory that the stages work in. */
krill_status krill_end_stages(krill_split_state *self);

/* Gives their couplings the matrix's values. */
void krill_fill_stages(const krill_split_state *self);

krill_operator krill_split_operator(const void *state, const krill_space *space);

#endif
