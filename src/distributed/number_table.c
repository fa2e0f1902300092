#include "src/distributed/number_table.h"

#include "kernels/runtime/basics.h"
#include "src/runtime/error.h"

#include <inttypes.h>
#include <string.h>

krill_status krill_open_table(krill_context *context, int64_t most, krill_number_table *table) {
    if (most >= INT32_MAX)
        return KRILL_FAIL(KRILL_ERROR_TOO_LARGE,
                          "%" PRId64 " links to other ranks are past the limit of %" PRId32
                          " on a rank",
                          most, INT32_MAX - 1);
    int64_t slots = 2;
    while (slots <= most + most / 2) slots *= 2;
    *table = (krill_number_table){0, krill_borrow_on_host(context, most, sizeof *table->numbers),
                                  (uint64_t)slots - 1,
                                  krill_borrow_on_host(context, slots, sizeof *table->slots)};
    if (!table->numbers || !table->slots) return KRILL_ERROR_MEMORY;
    memset(table->slots, 0, (size_t)slots * sizeof *table->slots);
    return KRILL_SUCCESS;
}

void krill_close_table(krill_context *context, const krill_number_table *table) {
    krill_give_back_on_host(context, table->numbers);
    krill_give_back_on_host(context, table->slots);
}

static int32_t *slot_for(const krill_number_table *table, int64_t number) {
    uint64_t at = mix_bits((uint64_t)number) & table->mask;
    while (table->slots[at] > 0 && table->numbers[table->slots[at] - 1] != number)
        at = (at + 1) & table->mask;
    return &table->slots[at];
}

int32_t krill_enter_number(krill_number_table *table, int64_t number) {
    int32_t *slot = slot_for(table, number);
    if (*slot == 0) {
        table->numbers[table->count++] = number;
        *slot = (int32_t)table->count;
    }
    return *slot - 1;
}

int32_t krill_find_number(const krill_number_table *table, int64_t number) {
    return *slot_for(table, number) - 1;
}
