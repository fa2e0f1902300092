#include "src/distributed/numbering.h"

#include "src/distributed/number_table.h"
#include "src/runtime/error.h"
#include "src/runtime/scan.h"
#include "src/runtime/transfer.h"

#include <inttypes.h>
#include <stdlib.h>

void krill_change_numbering(krill_context *context, krill_items items, krill_numbering numbering,
                            krill_indices to) {
    context->backend->halo->change_numbering(
        context->backend, items.count,
        &(krill_change_numbering_args){items.numbering, numbering, items.numbers, to});
}

krill_status krill_find_strangers(krill_context *context, const krill_partition *partition,
                                  krill_items items, bool lists_places, int64_t **strangers,
                                  int64_t *found) {
    krill_backend *backend = context->backend;
    const int64_t runs = (items.count + KRILL_STRANGER_RUN - 1) / KRILL_STRANGER_RUN;
    krill_count_strangers_args args = {items.numbering,
                                       {partition->first, partition->count, 0, NULL},
                                       items.count,
                                       items.numbers,
                                       lists_places,
                                       krill_borrow(context, runs + 1, sizeof(int64_t)),
                                       NULL};
    if (!args.of_run) return KRILL_ERROR_MEMORY;
    backend->halo->count_strangers(backend, runs, &args);
    KRILL_TRY(krill_starts_from_lengths(krill_own_scratch(context), runs, args.of_run, found));
    *strangers = args.strangers = krill_borrow(context, *found, sizeof *args.strangers);
    if (!args.strangers) return KRILL_ERROR_MEMORY;
    backend->halo->list_strangers(backend, runs, &args);
    krill_give_back(context, args.of_run);
    return KRILL_SUCCESS;
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

/* Each number of the table starts a run of `width` ghosts. `run_of` may be null, or gets the run
 * for each place in the table. */
static krill_status take_table(krill_context *context, const krill_number_table *table,
                               int32_t width, int32_t *run_of, krill_halo *halo) {
    halo->ghosts = table->count * width;
    if (halo->partition.count + halo->ghosts >= INT32_MAX)
        return KRILL_FAIL(KRILL_ERROR_TOO_LARGE,
                          "%" PRId64 " rows with %" PRId64 " ghosts are past the limit of %" PRId32
                          " on a rank",
                          halo->partition.count, halo->ghosts, INT32_MAX - 1);
    int64_t *sorted = krill_borrow_on_host(context, halo->ghosts, sizeof *sorted);
    if (!sorted) return KRILL_ERROR_MEMORY;
    for (int64_t k = 0; k < table->count; k++) sorted[k] = table->numbers[k];
    qsort(sorted, (size_t)table->count, sizeof *sorted, compare_numbers);
    for (int32_t run = 0; run_of && run < table->count; run++)
        run_of[krill_find_number(table, sorted[run])] = run;
    for (int64_t g = halo->ghosts - 1; width > 1 && g >= 0; g--)
        sorted[g] = sorted[g / width] + g % width;
    halo->ghost_numbers =
        krill_copy_from_host(context, halo->ghosts, sizeof *sorted, sorted, KRILL_BLOCK_KEPT);
    krill_give_back_on_host(context, sorted);
    return halo->ghost_numbers ? KRILL_SUCCESS : KRILL_ERROR_MEMORY;
}

krill_status krill_find_ghosts(krill_context *context, const krill_partition *partition,
                               int32_t lists, const krill_items *items, int32_t width,
                               krill_halo *made) {
    enum { MOST_LISTS = 2 };
    int64_t *strangers[MOST_LISTS] = {NULL};
    int64_t found[MOST_LISTS] = {0};
    for (int32_t l = 0; l < lists; l++)
        KRILL_TRY(
            krill_find_strangers(context, partition, items[l], false, &strangers[l], &found[l]));
    krill_number_table table;
    KRILL_TRY(krill_open_table(context, found[0] + found[1], &table));
    for (int32_t l = 0; l < lists; l++) {
        void *numbers = NULL;
        KRILL_TRY(krill_copy_to_host(context, found[l], sizeof(int64_t), strangers[l], &numbers));
        for (int64_t k = 0; k < found[l]; k++) krill_enter_number(&table, ((int64_t *)numbers)[k]);
        krill_give_back_on_host(context, numbers);
        krill_give_back(context, strangers[l]);
    }
    *made = (krill_halo){.partition = *partition};
    KRILL_TRY(take_table(context, &table, width, NULL, made));
    krill_close_table(context, &table);
    return KRILL_SUCCESS;
}

krill_status krill_name_ghosts(krill_context *context, const krill_partition *partition,
                               int64_t count, const int64_t *numbers, int32_t *ghost_of,
                               krill_halo *made) {
    krill_number_table table;
    KRILL_TRY(krill_open_table(context, count, &table));
    for (int64_t k = 0; k < count; k++) ghost_of[k] = krill_enter_number(&table, numbers[k]);
    int32_t *ghost_at = krill_borrow_on_host(context, table.count, sizeof *ghost_at);
    if (!ghost_at) return KRILL_ERROR_MEMORY;
    *made = (krill_halo){.partition = *partition};
    KRILL_TRY(take_table(context, &table, 1, ghost_at, made));
    for (int64_t k = 0; k < count; k++) ghost_of[k] = ghost_at[ghost_of[k]];
    krill_give_back_on_host(context, ghost_at);
    krill_close_table(context, &table);
    return KRILL_SUCCESS;
}

krill_status krill_make_halo_of(krill_context *context, const krill_partition *partition,
                                krill_items items, int32_t *local, krill_halo *made) {
    const krill_partition same = *partition; /* which may be the halo's */
    KRILL_TRY(krill_find_ghosts(context, &same, 1, &items, 1, made));
    krill_change_numbering(context, items, krill_numbering_of(made),
                           (krill_indices){local, false, 0});
    return krill_connect_halo(context, made);
}
