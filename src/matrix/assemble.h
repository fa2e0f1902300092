/* A matrix's pattern in the one form that solvers use, and the map from the caller's values to it.
 * Every storage format ends here, so an update is the same for all of them. */
#ifndef KRILL_SRC_MATRIX_ASSEMBLE_H
#define KRILL_SRC_MATRIX_ASSEMBLE_H

#include "kernels/sparse/convert/assemble.h"
#include "kernels/sparse/convert/storage.h"
#include "src/matrix/inspect.h"
#include "src/matrix/matrix.h"
#include "src/runtime/scratch.h"

/* The arrays that the caller's values come in. They are numbered as if laid end to end. */
typedef struct krill_parts {
    int32_t count;
    int64_t length[KRILL_MAX_PARTS];
    const char *name[KRILL_MAX_PARTS];
    bool negated; /* whether all after the first hold the negatives of the entries */
} krill_parts;

typedef struct krill_assembly {
    /* 0-based, with 64-bit row starts, 32-bit columns, sorted rows and no duplicates. */
    krill_csr pattern;
    int64_t longest_row;

    /* The map, as the sum_groups kernel takes it. Neither part is stored if it is the identity. */
    krill_parts parts;
    bool keeps_rows; /* whether the values come row after row, as in CSR */
    bool conjugates; /* whether the conjugates of all values follow them, for the map to draw on */
    int64_t terms;   /* the entries before duplicates were merged */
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

/* The same for CSR that is checked. The second gives only the row starts, and room for the rest. */
krill_status krill_assemble_rows(krill_context *context, const krill_csr *given,
                                 const krill_row_facts *facts, krill_assembly *assembly);
krill_status krill_begin_assembly(krill_context *context, const krill_csr *given, int64_t cols,
                                  int64_t longest_row, bool reorders, krill_assembly *assembly);

/* Leaves one entry for each group of duplicates in sorted rows. */
krill_status krill_merge_duplicates(krill_context *context, krill_assembly *assembly);

/* Assembles op(A), where A is staged CSR, CSC or COO that a message calls `name`. */
krill_status krill_assemble_staged(krill_context *context, krill_staged given, bool transposed,
                                   const char *name, krill_assembly *assembly);

/* Runs the kernel `locate`, whose inputs are in `args`. The second assembles the result. `judge`
 * waits for the kernel and refuses the faults that it noted. It may be null if there can be none,
 * and every place belongs somewhere. */
typedef krill_status krill_judge(krill_context *context, const krill_locate_args *args);
krill_status krill_locate(krill_context *context, krill_locate_args *args, krill_judge *judge);
krill_status krill_assemble_located(krill_context *context, krill_locate_args *args,
                                    krill_judge *judge, krill_assembly *assembly);

/* The first checks the arrays of the caller's values. The second then gives them in the pattern's
 * order, until the call ends. */
krill_status krill_check_parts(const krill_assembly *assembly, int32_t type, int32_t count,
                               const krill_array *parts);
krill_status krill_assemble_values(krill_context *context, const krill_assembly *assembly,
                                   int32_t type, const krill_array *parts, const void **assembled);

/* The two steps of that. */
krill_status krill_stage_parts(krill_context *context, const krill_assembly *assembly,
                               const krill_array *parts, krill_value_parts *staged);
krill_status krill_sum_terms(krill_context *context, const krill_assembly *assembly, int32_t type,
                             const krill_value_parts *given, const void **assembled);

krill_status krill_check_dimensions(int64_t rows, int64_t cols);

/* The steps that krill_sum_duplicates shares with those above, and the scratch that they take. */

/* Sums `entries` values into `groups`, however long those are. */
krill_status krill_add_up_groups(krill_scratch scratch, int32_t type, int64_t entries,
                                 int64_t groups, const krill_sum_groups_args *terms);
size_t krill_add_up_groups_room(int32_t type, int64_t entries);

#endif
