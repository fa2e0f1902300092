/* What ranks need beside their messages: numberings, and moves of rows and items. */
#ifndef KRILL_KERNELS_SPARSE_GRAPH_HALO_H
#define KRILL_KERNELS_SPARSE_GRAPH_HALO_H

#include "kernels/runtime/doubling.h"
#include "kernels/runtime/types.h"
#include "kernels/sparse/convert/inspect.h"

/* Local numbers count the owned items, then the ghosts. */
typedef struct krill_numbering {
    int64_t first, owned; /* the global number of the first owned item, and their count */
    int64_t ghosts;
    int64_t *ghost_numbers;
} krill_numbering;

/* A stranger is an item that `among` does not own. A negative number is no item. Strangers are
 * counted in runs of `numbers`, and listed from the exclusive scan of those counts, by their global
 * numbers or by their places. */
enum { KRILL_STRANGER_RUN = 32 };
typedef struct krill_count_strangers_args {
    krill_numbering numbering; /* of `numbers` */
    krill_numbering among;     /* its ghosts play no part */
    int64_t count;
    krill_indices numbers;
    bool lists_places;
    int64_t *of_run, *strangers;
} krill_count_strangers_args;
typedef krill_count_strangers_args krill_list_strangers_args;

/* It may work in place. The ghosts' numbers must rise in the second numbering. An item that it
 * lacks gets -1, as does a negative number. */
typedef struct krill_change_numbering_args {
    krill_numbering of_from, of_to;
    krill_indices from, to;
} krill_change_numbering_args;

/* Rows of a pattern: those in `list`, or if that is null, those from `first` on. */
typedef struct krill_row_choice {
    krill_indices row_start;
    const int32_t *list;
    int64_t first;
} krill_row_choice;

typedef struct krill_measure_rows_args {
    krill_row_choice rows;
    int64_t *lengths;
} krill_measure_rows_args;

/* Row i of `pattern` takes the leading elements of the i-th chosen row, or `gives_back` its own.
 * With no `from`, an element is one word: its own place. */
typedef struct krill_move_rows_args {
    krill_csr pattern; /* its columns play no part */
    krill_row_choice rows;
    int32_t words; /* of 4 bytes in an element */
    bool gives_back;
    const void *from;
    void *to;
} krill_move_rows_args;

/* to[i] = from[items[i]], for elements that need no alignment beyond their words'. Or if it
 * `gives_back`, to[items[i]] = from[i], where a null `from` is zeros. */
typedef struct krill_pack_words_args {
    const int32_t *items;
    int32_t words;
    const void *from;
    void *to;
    bool gives_back;
} krill_pack_words_args;

/* Changes the numbering of each row's columns, and sorts them by insertion. `source` gets the old
 * places. Finds KRILL_ANY_DISORDER if an entry has moved, and KRILL_ANY_REPEAT. */
typedef struct krill_localize_rows_args {
    krill_csr given;
    krill_numbering of_from, of_to;
    int32_t *columns;
    krill_indices source;
    krill_maxima *maxima;
} krill_localize_rows_args;

/* Fills `list` with the rows that had a mark of 1, from the exclusive scan of the marks. */
typedef struct krill_list_marked_args {
    const int32_t *marks;
    int32_t *list;
} krill_list_marked_args;

/* Gives `totals` the sums of all ranks' first so many words, and the maxima of the rest. */
typedef struct krill_total_ranks_args {
    krill_gathered all;
    int32_t team_bits, sums;
    void *totals;
} krill_total_ranks_args;

typedef struct krill_halo_kernels {
    KRILL_KERNEL(count_strangers);  /* over runs */
    KRILL_KERNEL(list_strangers);   /* over runs */
    KRILL_KERNEL(change_numbering); /* over numbers */
    KRILL_KERNEL(measure_rows);     /* over chosen rows */
    KRILL_KERNEL(move_rows);        /* over the entries of `pattern` */
    KRILL_KERNEL(pack_words);       /* over the items' words */
    KRILL_KERNEL(localize_rows);    /* over rows */
    KRILL_KERNEL(list_marked);      /* over rows */
    KRILL_KERNEL(total_ranks);      /* over words */
} krill_halo_kernels;

#endif
