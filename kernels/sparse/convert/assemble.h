/* From entries in any order, with duplicates, to sorted rows with one entry per column. */
#ifndef KRILL_KERNELS_SPARSE_CONVERT_ASSEMBLE_H
#define KRILL_KERNELS_SPARSE_CONVERT_ASSEMBLE_H

#include "kernels/runtime/types.h"

/* Sorts each row by counting what precedes each entry, which suits short rows only. Stable. */
typedef struct krill_rank_columns_args {
    krill_csr pattern;
    krill_indices sorted;
    krill_indices source; /* where each sorted entry came from */
} krill_rank_columns_args;

/* In sorted rows: is_new = 1 where an entry does not repeat the column before it, else 0. */
typedef struct krill_mark_new_columns_args {
    krill_csr pattern;
    int64_t *is_new;
} krill_mark_new_columns_args;

/* The same for sorted coordinates. */
typedef struct krill_mark_new_coordinates_args {
    krill_indices row_of, columns;
    int64_t *is_new;
} krill_mark_new_coordinates_args;

/* Keeps the first of each group of duplicates. */
typedef struct krill_merge_columns_args {
    int64_t entries;
    const int64_t *position; /* the exclusive scan of is_new, with entries + 1 elements */
    krill_indices columns, merged;
    int64_t *group_start; /* the first entry of each group, and `entries` after the last */
} krill_merge_columns_args;

typedef struct krill_assemble_kernels {
    KRILL_KERNEL(rank_columns);         /* over entries */
    KRILL_KERNEL(mark_new_columns);     /* over entries */
    KRILL_KERNEL(mark_new_coordinates); /* over entries */
    KRILL_KERNEL(merge_columns);        /* over entries + 1 */
} krill_assemble_kernels;

enum { KRILL_MAX_PARTS = 7 };

/* Arrays that are numbered as if laid end to end, then their conjugates, and then any guests. */
typedef struct krill_value_parts {
    const void *of[KRILL_MAX_PARTS];
    int64_t end[KRILL_MAX_PARTS]; /* those of no part are the total */
    bool is_joined;               /* if not, there is just the first, of any length */
    bool negated;                 /* all after the first */
    const void *guests;           /* values from other ranks */
} krill_value_parts;

/* to[k] = the sum of from[source[j]], in order, over group_start[k] <= j < group_start[k + 1].
 * With no group starts, each group is one entry. With no source data, source[j] = j. */
typedef struct krill_sum_groups_args {
    const int64_t *group_start;
    krill_indices source;
    krill_value_parts from;
    void *to;
} krill_sum_groups_args;

/* So that no thread adds a long group alone, each chunk of consecutive j that lies within one group
 * is summed first, and then counts as one term. The groups must have starts. */
enum { KRILL_GROUP_CHUNK = 256 };
typedef struct krill_sum_group_chunks_args {
    krill_sum_groups_args terms;
    int64_t groups;
    void *chunk_sums;
} krill_sum_group_chunks_args;
typedef krill_sum_group_chunks_args krill_sum_chunked_groups_args;

/* Entry k of the second pair of arrays becomes entry source[k] of the first, or else entry k. */
typedef struct krill_gather_entries_args {
    krill_indices source, from_columns;
    const void *from_values;
    krill_indices columns;
    void *values;
} krill_gather_entries_args;

typedef struct krill_assemble_values_kernels {
    KRILL_KERNEL(gather_entries);     /* over entries */
    KRILL_KERNEL(sum_groups);         /* over groups */
    KRILL_KERNEL(sum_group_chunks);   /* over whole chunks */
    KRILL_KERNEL(sum_chunked_groups); /* over groups */
} krill_assemble_values_kernels;

#endif
