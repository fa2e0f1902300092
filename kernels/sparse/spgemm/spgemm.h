/* SpGEMM, C = A B for CSR matrices, in three steps that need no scratch. The rows of A and B may be
 * in any order and hold duplicates; no row of B has more than INT32_MAX entries. */
#ifndef KRILL_KERNELS_SPARSE_SPGEMM_SPGEMM_H
#define KRILL_KERNELS_SPARSE_SPGEMM_SPGEMM_H

#include "kernels/runtime/types.h"

/* B is narrow if no row has more entries than this, or repeats a column, and all of A, B and C have
 * 32-bit columns from 0. A caller that knows this, and can trust C's starts, may say so. */
enum { KRILL_NARROW_ROW = 4 };

/* The number of distinct columns in each row of the product. */
typedef struct krill_count_columns_args {
    krill_csr a, b;
    int64_t *lengths;
    bool b_is_narrow;
} krill_count_columns_args;

/* Writes C's sorted columns. Row starts other than the counted ones give a useless C, but no access
 * outside its entries. The maxima may be null. */
enum { KRILL_FIRST_MISCOUNTED_ROW };
typedef struct krill_list_columns_args {
    krill_csr a, b, c;
    krill_maxima *maxima;
    bool b_is_narrow;
} krill_list_columns_args;

/* The same two, for a back end that gains by keeping what the count finds. The notes have an
 * element for each row and each entry of A. C's columns are 32-bit, and have the base of B's. */
typedef struct krill_note_columns_args {
    krill_count_columns_args count;
    int32_t *notes;
} krill_note_columns_args;

typedef struct krill_recall_columns_args {
    krill_csr a, b, c;
    int32_t *notes;
} krill_recall_columns_args;

typedef struct krill_spgemm_kernels {
    KRILL_KERNEL(count_columns);  /* over rows */
    KRILL_KERNEL(list_columns);   /* over rows */
    KRILL_KERNEL(note_columns);   /* over rows; null, as is the next, on a GPU */
    KRILL_KERNEL(recall_columns); /* over rows */
} krill_spgemm_kernels;

/* Writes C's values, on a sorted pattern that holds every column of the product. */
typedef struct krill_add_terms_args {
    krill_csr a, b, c;
    const void *a_values, *b_values;
    void *c_values;
    const krill_maxima *b_order; /* from check_columns; null if B is known to repeat no column */
    bool b_is_narrow;
} krill_add_terms_args;

typedef struct krill_spgemm_values_kernels {
    KRILL_KERNEL(add_terms); /* over rows */
} krill_spgemm_values_kernels;

#endif
