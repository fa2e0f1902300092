/* From any form in which a caller stores a square matrix to its assembly. */
#ifndef KRILL_SRC_MATRIX_STORAGE_H
#define KRILL_SRC_MATRIX_STORAGE_H

#include "src/matrix/assemble.h"

typedef struct krill_storage {
    krill_storage_shape shape;       /* for blocks, its rows count blocks */
    int64_t cols;                    /* as many as the rows, or else an error */
    krill_array first[2], second[2]; /* the index arrays of the form */
    int32_t parts;
    const krill_array *values; /* one for each part */
    bool negated;              /* as in krill_parts */
    const int64_t *corner;     /* null, or where a stencil's box lies among those of all ranks */
} krill_storage;

static inline bool krill_is_plain_csr(const krill_context *context, const krill_storage *storage) {
    return storage->shape.form == KRILL_AS_BLOCKS && storage->shape.block == 1 &&
           context->options.stored == KRILL_STORED_FULL;
}

/* Checks the number of rows, and gives it in single unknowns. */
krill_status krill_count_stored_rows(const krill_storage *storage, int64_t *rows);

/* Follows the context's options `base` and `stored`. Columns go on for so many ghosts. */
krill_status krill_assemble_storage(krill_context *context, const krill_storage *storage,
                                    int64_t ghosts, krill_assembly *assembly);

/* Its steps. The first checks and stages the indices, for `args` that come with their columns and
 * numbering. The second is the judge for those. */
krill_status krill_take_storage(krill_context *context, const krill_storage *storage,
                                krill_locate_args *args, krill_parts *parts);
krill_status krill_judge_storage(krill_context *context, const krill_locate_args *args);

#endif
