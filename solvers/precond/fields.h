/* What the caller has said of a coupled system's fields. */
#ifndef KRILL_SOLVERS_PRECOND_FIELDS_H
#define KRILL_SOLVERS_PRECOND_FIELDS_H

#include "kernels/factor/fields.h"
#include "solvers/options.h"
#include "src/runtime/context.h"

/* CSR, as it was given. Its base is not known before a set-up. */
typedef struct krill_given_schur {
    int64_t rows, entries;
    int32_t type;
    int64_t *row_start, *columns; /* the first is null if there is none */
    void *values;
} krill_given_schur;

/* It starts as zero bytes. It outlasts every context, so it is in plain host memory. */
typedef struct krill_fields {
    int64_t serial; /* changes whenever the labels or the pattern of the Schur matrix do */
    int64_t rows;
    int32_t *labels; /* from 1 to KRILL_MOST_FIELDS */
    krill_given_schur schur;
} krill_fields;

static inline bool krill_has_fields(const krill_fields *fields, const krill_options *options) {
    return fields->rows > 0 || fields->schur.row_start || options->split.fields.count > 0 ||
           options->split.split != KRILL_AUTO;
}

/* Each checks and copies a part into fields that are zero bytes. The caller forgets those after a
 * failure too. */
krill_status krill_copy_labels(krill_context *context, int64_t rows, const krill_array *labels,
                               krill_fields *fields);
krill_status krill_copy_field_sizes(krill_context *context, int64_t count, const krill_array *sizes,
                                    krill_fields *fields);
krill_status krill_copy_schur(krill_context *context, int64_t rows, const krill_array *row_start,
                              const krill_array *columns, const krill_array *values,
                              krill_fields *fields);

bool krill_same_schur_pattern(const krill_given_schur *a, const krill_given_schur *b);

void krill_forget_fields(krill_fields *fields);

#endif
