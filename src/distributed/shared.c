#include "src/distributed/shared.h"

#include "src/distributed/exchange.h"
#include "src/runtime/error.h"
#include "src/runtime/gather.h"
#include "src/runtime/transfer.h"

#include <stdlib.h>

typedef struct copy {
    int64_t number, row;
} copy;

static int compare_copies(const void *a, const void *b) {
    const copy *x = a, *y = b;
    if (x->number != y->number) return x->number > y->number ? 1 : -1;
    return (x->row > y->row) - (x->row < y->row);
}

krill_status krill_share_rows(krill_context *context, const krill_partition *partition,
                              const int64_t *numbers) {
    int64_t count = 0;
    for (int64_t row = 0; row < partition->count; row++)
        count += numbers[row] != partition->first + row;
    krill_sharing *made = krill_pool_take(&context->host.pool, 1, sizeof *made, KRILL_BLOCK_KEPT);
    copy *copies = krill_borrow_on_host(context, count, sizeof *copies);
    int64_t *owners = krill_borrow_on_host(context, count, sizeof *owners);
    int32_t *rows = krill_borrow_on_host(context, count, sizeof *rows);
    if (!made || !copies || !owners || !rows) return KRILL_ERROR_MEMORY;
    for (int64_t row = 0, k = 0; row < partition->count; row++)
        if (numbers[row] != partition->first + row) copies[k++] = (copy){numbers[row], row};
    qsort(copies, (size_t)count, sizeof *copies, compare_copies);
    for (int64_t k = 0; k < count; k++) {
        owners[k] = copies[k].number;
        rows[k] = (int32_t)copies[k].row;
    }
    made->halo = (krill_halo){.partition = *partition,
                              .ghosts = count,
                              .ghost_numbers = krill_copy_from_host(context, count, sizeof *owners,
                                                                    owners, KRILL_BLOCK_KEPT)};
    made->copies = krill_copy_from_host(context, count, sizeof *rows, rows, KRILL_BLOCK_KEPT);
    if (!made->halo.ghost_numbers || !made->copies) return KRILL_ERROR_MEMORY;
    KRILL_TRY(krill_connect_halo(context, &made->halo));
    KRILL_TRY(krill_plan_summation(context, &made->halo, &made->summation));
    context->ranks->sharing = made;
    return KRILL_SUCCESS;
}

static void set_copies(const krill_space *space, const void *values, void *vector) {
    const krill_sharing *sharing = krill_sharing_of(space->context);
    const krill_pack_words_args args = {sharing->copies,
                                        (int32_t)(krill_element_size(space) / sizeof(uint32_t)),
                                        values, vector, true};
    krill_backend *backend = space->context->backend;
    backend->halo->pack_words(backend, sharing->halo.ghosts * args.words, &args);
}

void krill_clear_copies(const krill_space *space, void *vector) {
    if (krill_sharing_of(space->context)) set_copies(space, NULL, vector);
}

static krill_status pass_copies(const krill_space *space, bool to_owners, void *vector) {
    krill_context *context = space->context;
    const krill_sharing *sharing = krill_sharing_of(context);
    if (!sharing) return KRILL_SUCCESS;
    const krill_halo *halo = &sharing->halo;
    const size_t size = krill_element_size(space);
    void *values = krill_borrow(context, halo->ghosts, size);
    if (!values) return KRILL_ERROR_MEMORY;
    if (to_owners) {
        krill_gather_elements(context, space->type, halo->ghosts,
                              (krill_indices){sharing->copies, false, 0}, vector, values);
        krill_begin_summation(context, halo, size, values);
        krill_end_summation(context, halo, &sharing->summation, space->type, vector);
    } else {
        KRILL_TRY(krill_exchange_items(context, halo, size, vector, values));
    }
    set_copies(space, to_owners ? NULL : values, vector);
    krill_give_back(context, values);
    return krill_device_status(context);
}

krill_status krill_sum_copies(const krill_space *space, void *vector) {
    return pass_copies(space, true, vector);
}

krill_status krill_fill_copies(const krill_space *space, void *vector) {
    return pass_copies(space, false, vector);
}
