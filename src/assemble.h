/* A matrix's pattern in the one form that solvers use, and the map from the caller's values to it.
 * Every storage format ends here, so an update is the same for all of them. */
#ifndef KRILL_SRC_ASSEMBLE_H
#define KRILL_SRC_ASSEMBLE_H

#include "src/scratch.h"

typedef struct krill_assembly {
    /* 0-based, with 64-bit row starts, 32-bit columns, sorted rows and no duplicates. */
    krill_csr pattern;
    int64_t longest_row;

    /* The map, as the sum_groups kernel takes it. Neither part is stored if it is the identity. */
    int64_t given; /* the number of the caller's values */
    krill_indices source;
    int64_t *group_start;
} krill_assembly;

/* Each checks the caller's indices. What they build is kept in the context. */
krill_status krill_assemble_csr(krill_context *context, int64_t rows, int64_t cols,
                                const krill_array *row_start, const krill_array *columns,
                                int32_t base, krill_assembly *assembly);
krill_status krill_assemble_coo(krill_context *context, int64_t rows, int64_t cols, int64_t entries,
                                const krill_array *row_of, const krill_array *columns, int32_t base,
                                krill_assembly *assembly);

/* The caller's checked values in the pattern's order, until the call ends. */
krill_status krill_assemble_values(krill_context *context, const krill_assembly *assembly,
                                   const krill_array *values, const void **assembled);

/* The steps that krill_sum_duplicates shares with those above, and the scratch that they take. */

/* `position` comes with a mark for each entry that starts a group, and leaves as merge_columns
 * takes it. Waits for the number of groups. */
krill_status krill_number_groups(krill_scratch scratch, int64_t entries, int64_t *position,
                                 int64_t *groups);
size_t krill_number_groups_room(krill_context *context, int64_t entries);

/* Sums `entries` values into `groups`, however long those are. */
krill_status krill_add_up_groups(krill_scratch scratch, int32_t type, int64_t entries,
                                 int64_t groups, const krill_sum_groups_args *terms);
size_t krill_add_up_groups_room(int32_t type, int64_t entries);

#endif
