/* The field of each row: from the caller's labels, from the options, or from the matrix. */
#ifndef KRILL_SOLVERS_PRECOND_SPLIT_LABELS_H
#define KRILL_SOLVERS_PRECOND_SPLIT_LABELS_H

#include "solvers/precond/split/parts.h"

/* Gives a split that has its form and sign its labels and their count, and refuses those that do
 * not fit. `has_labels` is whether any rank was given some. */
krill_status krill_label_fields(krill_split_state *self, const krill_subject *subject,
                                bool has_labels);

/* The unknowns that a field has at a node, or 0 if that is not known. */
int64_t krill_block_of_field(const krill_subject *subject, int32_t field);

#endif
