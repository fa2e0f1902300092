/* C = A B for valid CSR matrices in a context's memory, in three steps. The rows of A and B may be
 * in any order and hold duplicates; those of C come out sorted. */
#ifndef KRILL_SRC_MATRIX_SPGEMM_H
#define KRILL_SRC_MATRIX_SPGEMM_H

#include "src/runtime/context.h"

/* What passes from a count to the step that fills the columns. */
typedef struct krill_spgemm_notes {
    bool b_is_narrow; /* from the caller, as kernels/sparse/spgemm/spgemm.h has it */
    int32_t *found;   /* from the count: null, or a borrowed block */
} krill_spgemm_notes;

/* Fills the row starts of a C that has its sizes and room for those, and waits for its entries. The
 * notes may be null. */
krill_status krill_spgemm_count(krill_context *context, const krill_csr *a, const krill_csr *b,
                                krill_csr *c, krill_spgemm_notes *notes);

/* Fills 32-bit columns with the base of B's after a count with notes, and gives their block back.
 */
void krill_spgemm_recall(krill_context *context, const krill_csr *a, const krill_csr *b,
                         const krill_csr *c, krill_spgemm_notes notes);

/* Both of those, in new 0-based arrays with 64-bit starts and 32-bit columns. */
krill_status krill_make_product_pattern(krill_context *context, const krill_csr *a,
                                        const krill_csr *b, krill_block_use use, krill_csr *c);

/* Fills any columns. If `verify` is set, waits and refuses row starts that were not counted. */
krill_status krill_spgemm_pattern(krill_context *context, const krill_csr *a, const krill_csr *b,
                                  const krill_csr *c, bool verify);

typedef struct krill_spgemm_values {
    int32_t type;
    const void *a, *b;
    void *c;
    bool b_has_no_repeats; /* in any row. If that is not known, a GPU first looks at B's columns */
    bool b_is_narrow;
} krill_spgemm_values;

/* Fills the values of a sorted pattern that has at least the product's entries. It neither waits
 * nor takes memory, so it can be repeated for new values at no other cost. */
void krill_spgemm_numbers(krill_context *context, const krill_csr *a, const krill_csr *b,
                          const krill_csr *c, krill_spgemm_values values);

/* Refuses a number of entries that C's row starts cannot count. */
krill_status krill_check_result_count(const krill_csr *c, int64_t entries);

#endif
