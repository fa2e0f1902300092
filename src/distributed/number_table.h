/* A hash table on the host, which gives global numbers places in the order that they come. */
#ifndef KRILL_SRC_DISTRIBUTED_NUMBER_TABLE_H
#define KRILL_SRC_DISTRIBUTED_NUMBER_TABLE_H

#include "src/runtime/context.h"

typedef struct krill_number_table {
    int64_t count;
    int64_t *numbers; /* by place */
    uint64_t mask;
    int32_t *slots; /* a place plus 1, or 0 */
} krill_number_table;

/* Borrows room for so many distinct numbers. */
krill_status krill_open_table(krill_context *context, int64_t most, krill_number_table *table);
void krill_close_table(krill_context *context, const krill_number_table *table);

/* Each gives a number's place. If it has none, the first gives it one, and the second returns -1.
 */
int32_t krill_enter_number(krill_number_table *table, int64_t number);
int32_t krill_find_number(const krill_number_table *table, int64_t number);

#endif
