/* What the caller has said of a local numbering, and the global numbers that follow from it. */
#ifndef KRILL_SRC_DISTRIBUTED_LISTS_H
#define KRILL_SRC_DISTRIBUTED_LISTS_H

#include "src/distributed/numbering.h"

typedef enum krill_lists_kind {
    KRILL_NO_LISTS,
    KRILL_NEIGHBOUR_LISTS,
    KRILL_SHARED_ROW_LISTS,
    KRILL_GLOBAL_NUMBER_LIST
} krill_lists_kind;

/* A stretch of items for each neighbour. The starts count from 0, and the items as they came. */
typedef struct krill_item_lists {
    int64_t *start, *items;
} krill_item_lists;

/* It starts as zero bytes. It outlasts every context, so it is in plain host memory. */
typedef struct krill_rank_lists {
    krill_lists_kind kind;
    int64_t count;             /* of neighbours, or of global numbers */
    int64_t *numbers;          /* their ranks, or those numbers */
    krill_item_lists sent;     /* or shared */
    krill_item_lists received; /* with no items if the ghosts follow in order */
} krill_rank_lists;

static inline bool krill_shares_rows(const krill_rank_lists *lists) {
    return lists->kind == KRILL_SHARED_ROW_LISTS || lists->kind == KRILL_GLOBAL_NUMBER_LIST;
}

/* Each checks and copies a part. The caller forgets the lists after a failure too. */
krill_status krill_copy_list_numbers(krill_context *context, const krill_array *numbers,
                                     const char *name, krill_rank_lists *lists);
krill_status krill_copy_item_lists(krill_context *context, int64_t count, const krill_array *start,
                                   const krill_array *items, const char *name,
                                   krill_item_lists *lists);
void krill_forget_lists(krill_rank_lists *lists);

/* Borrows global numbers on the host, for rows that come in items of `block`: those of the ghosts,
 * or if rows are shared, those that the rows have on the lowest rank that has them. Collective. */
krill_status krill_number_by_lists(krill_context *context, const krill_rank_lists *lists,
                                   const krill_partition *partition, int32_t block,
                                   int64_t **numbers, int64_t *count);

#endif
