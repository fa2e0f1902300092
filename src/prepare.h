/* The prepared matrix: a layout chosen from the pattern alone, never from timings, and values that
 * can be replaced. kernels/prepare.h describes the layouts. */
#ifndef KRILL_SRC_PREPARE_H
#define KRILL_SRC_PREPARE_H

#include "src/assemble.h"

typedef struct krill_prepared_matrix {
    int32_t type;
    krill_csr pattern; /* the assembly's */

    /* The layout for any values, and the one for Hermitian values if the pattern allows it and it
     * is smaller. Each has a count of stored elements. Only the one in use has values. */
    krill_packed general, mirrored;
    int64_t general_size, mirrored_size;
    krill_packed in_use;

    void *csrmv_scratch; /* for KRILL_BALANCED */
} krill_prepared_matrix;

/* Chooses and builds the layout, kept in the context. */
krill_status krill_choose_layout(krill_context *context, const krill_assembly *assembly,
                                 int32_t type, krill_prepared_matrix *matrix);

/* Takes values in the pattern's order. Allocates only if the layout changes, and keeps the old
 * values if that fails. */
krill_status krill_load_values(krill_context *context, krill_prepared_matrix *matrix,
                               const void *values, bool is_hermitian);

/* A borrowed copy of the values, in the pattern's order. */
krill_status krill_unload_values(krill_context *context, const krill_prepared_matrix *matrix,
                                 void **values);

const char *krill_layout_name(const krill_prepared_matrix *matrix);

#endif
