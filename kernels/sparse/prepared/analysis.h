/* What a solver needs to know about the values of its assembled, square matrix. */
#ifndef KRILL_KERNELS_SPARSE_PREPARED_ANALYSIS_H
#define KRILL_KERNELS_SPARSE_PREPARED_ANALYSIS_H

#include "kernels/sparse/prepared/prepare.h"

/* A bad place is that of a value that is not finite, as row << 31 | column. The asymmetry is the
 * largest |a_ij - conj(a_ji)| relative to the larger of the two, but the search may end once that
 * is above KRILL_GROSS_ASYMMETRY. A singular row has no finite inverse of its diagonal, and is
 * noted as 2 row + whether it has a diagonal entry. An a_ij is lone if a_ji is not stored. The
 * inverses are those of the diagonal entries, by the sign of the real part. */
enum {
    KRILL_FIRST_NON_FINITE,
    KRILL_LARGEST_VALUE,
    KRILL_ASYMMETRY,
    KRILL_ANY_LONE_ENTRY,
    KRILL_FIRST_SINGULAR,
    KRILL_LARGEST_POSITIVE_INVERSE,
    KRILL_LARGEST_NEGATIVE_INVERSE,
    KRILL_FIRMEST_HOLD
};

#define KRILL_GROSS_ASYMMETRY 0x1p-10

/* How far a row's diagonal entry alone decides its unknown. In a penalty row the other entries are
 * under 2^-16 of it, and in a fixed row they are zero. */
typedef enum krill_hold { KRILL_FREE_ROW, KRILL_PENALTY_ROW, KRILL_FIXED_ROW } krill_hold;

typedef struct krill_analyse_chunks_args {
    krill_csr pattern; /* an assembly's */
    const void *values;
    bool has_no_lone_entry; /* known from an earlier analysis, which halves the search */
    int32_t chunks;         /* in a row; 0 to look at the diagonal alone */
    void *inverse_diagonal; /* filled unless null, with 1 for a singular row */
    krill_maxima *maxima;
    krill_shapes shapes;
    int64_t first_item; /* those before it are done. It is 0 on a CPU */
} krill_analyse_chunks_args;

/* All but the diagonal, for rows too long to take in chunks. */
typedef krill_analyse_chunks_args krill_analyse_entries_args;

/* Gives a row that has at least this hold the inverse of its diagonal entry, and the rest 0. */
typedef struct krill_find_held_rows_args {
    krill_csr pattern;
    const void *values;
    int32_t hold; /* a krill_hold */
    void *inverses;
} krill_find_held_rows_args;

enum { KRILL_LARGEST_FOUND_NODE = 6 };

/* A row is undominated if its other magnitudes add up to over so many times the diagonal's. */
#define KRILL_MOST_DOMINATED 1.3

/* A row is coupled if it has a nonzero off the diagonal, and only then is it of the other kinds. */
enum {
    KRILL_COUPLED_ROW,
    KRILL_BALANCED_ROW, /* it adds up to under 1% of its diagonal, as in an elliptic operator */
    KRILL_UNDOMINATED_ROW,
    KRILL_NEGATIVE_ROW, /* on the diagonal, by the real part */
    KRILL_HOLLOW_ROW,   /* its diagonal is zero */
    /* Plus n - 2: if rows are taken n at a time, the others in its group have its columns. */
    KRILL_ROW_OF_NODE,
    /* Plus n - 2: it is one of just n rows in a row that have the same columns. */
    KRILL_ROW_OF_RUN = KRILL_ROW_OF_NODE + KRILL_LARGEST_FOUND_NODE - 1,
    KRILL_ROW_KINDS = KRILL_ROW_OF_RUN + KRILL_LARGEST_FOUND_NODE - 1
};

/* Takes a hashed row from each stretch of `stride`, and sets a bit for each kind that it is. */
typedef struct krill_classify_rows_args {
    krill_csr pattern;
    const void *values;
    int64_t stride;
    uint16_t *kinds;
} krill_classify_rows_args;

typedef struct krill_analysis_kernels {
    KRILL_KERNEL(analyse_chunks);  /* over krill_count_chunks */
    KRILL_KERNEL(analyse_entries); /* over entries */
    KRILL_KERNEL(find_held_rows);  /* over rows */
    KRILL_KERNEL(classify_rows);   /* over stretches */
} krill_analysis_kernels;

#endif
