#include "src/distributed/assemble.h"

#include "src/distributed/boxes.h"
#include "src/distributed/callers.h"
#include "src/distributed/shared.h"
#include "src/distributed/terms.h"
#include "src/matrix/inspect.h"
#include "src/runtime/array.h"
#include "src/runtime/error.h"
#include "src/runtime/indices.h"
#include "src/runtime/transfer.h"

#include <inttypes.h>

/* How the caller's indices count, in single unknowns. */
typedef struct indexing {
    int64_t cols;
    bool is_global, shares_rows;
    int64_t count;
    int64_t *numbers; /* on the host: the global ones of the ghosts, or of shared rows */
} indexing;

/* Sorting by insertion takes one pass if rows are short, or in order but for their ghosts. */
static bool suits_insertion(const krill_row_facts *facts) {
    enum { LONGEST_IN_ANY_ORDER = 64, LONGEST_IN_ORDER = 512 };
    return facts->longest <= (facts->any_disorder ? LONGEST_IN_ANY_ORDER : LONGEST_IN_ORDER);
}

static krill_status localize_rows(krill_context *context, krill_localize_rows_args args,
                                  int64_t cols, int64_t longest, krill_assembly *assembly) {
    KRILL_TRY(krill_begin_assembly(context, &args.given, cols, longest, true, assembly));
    args.columns = assembly->pattern.columns.data;
    args.source = assembly->source;
    args.maxima = krill_zeroed_maxima(context);
    context->backend->halo->localize_rows(context->backend, args.given.rows, &args);
    krill_maxima found;
    KRILL_TRY(krill_fetch(context, &found, args.maxima, sizeof found));
    krill_give_back(context, args.given.columns.data);
    if (!found.slot[KRILL_ANY_DISORDER]) {
        krill_give_back(context, assembly->source.data);
        assembly->source = KRILL_IDENTITY;
    }
    return found.slot[KRILL_ANY_REPEAT] ? krill_merge_duplicates(context, assembly) : KRILL_SUCCESS;
}

/* Gives the numbering that turns the caller's ghosts into the halo's. One that is this rank's own
 * unknown becomes that, unless a lone rank is to send it to itself on the stream. */
static krill_status take_ghosts(krill_context *context, const indexing *given, krill_halo *halo,
                                krill_numbering *numbering) {
    const krill_partition own = halo->partition;
    const bool sends_own = krill_rank_count(context) == 1 && context->ranks->gathered;
    int64_t *kept = krill_borrow_on_host(context, given->count, sizeof *kept);
    int32_t *ghost_of = krill_borrow_on_host(context, given->count, sizeof *ghost_of);
    if (!kept || !ghost_of) return KRILL_ERROR_MEMORY;
    int64_t count = 0;
    for (int64_t g = 0; g < given->count; g++) {
        const int64_t row = given->numbers[g] - own.first;
        const bool is_ghost = sends_own || row < 0 || row >= own.count;
        if (is_ghost) kept[count++] = given->numbers[g];
        given->numbers[g] = is_ghost ? -1 : row;
    }
    KRILL_TRY(krill_name_ghosts(context, &own, count, kept, ghost_of, halo));
    for (int64_t g = 0, k = 0; g < given->count; g++)
        if (given->numbers[g] < 0) given->numbers[g] = own.count + ghost_of[k++];
    *numbering = (krill_numbering){0, own.count, given->count,
                                   krill_copy_from_host(context, given->count, sizeof *kept,
                                                        given->numbers, KRILL_BLOCK_BORROWED)};
    return numbering->ghost_numbers ? krill_connect_halo(context, halo) : KRILL_ERROR_MEMORY;
}

/* Plain CSR needs no sort of all its entries. */
static krill_status assemble_csr(krill_context *context, const krill_storage *storage,
                                 const indexing *indices, krill_halo *halo,
                                 krill_assembly *assembly) {
    const krill_partition own = halo->partition;
    krill_csr given;
    krill_row_facts facts;
    KRILL_TRY(krill_take_csr(context, own.count, indices->cols, storage->first, storage->second,
                             context->options.base, &given, &facts));
    krill_items items = {given.entries, given.columns, KRILL_GLOBAL};
    krill_numbering into = KRILL_GLOBAL;
    if (indices->is_global) {
        KRILL_TRY(krill_find_ghosts(context, &own, 1, &items, 1, halo));
        KRILL_TRY(krill_connect_halo(context, halo));
        into = krill_numbering_of(halo);
    } else {
        KRILL_TRY(take_ghosts(context, indices, halo, &items.numbering));
    }
    if (suits_insertion(&facts))
        return localize_rows(
            context,
            (krill_localize_rows_args){.given = given, .of_from = items.numbering, .of_to = into},
            own.count + halo->ghosts, facts.longest, assembly);
    krill_csr local = given;
    local.cols = own.count + halo->ghosts;
    local.columns = krill_new_indices(context, given.entries, false, KRILL_BLOCK_BORROWED);
    if (!local.columns.data) return KRILL_ERROR_MEMORY;
    krill_change_numbering(context, items, into, local.columns);
    krill_give_back(context, given.columns.data);
    KRILL_TRY(krill_check_columns(context, &local, krill_line_names_of(KRILL_CSR), &facts));
    return krill_assemble_rows(context, &local, &facts, assembly);
}

static krill_status check_own_rows(krill_context *context, const krill_partition *partition,
                                   int64_t entries, krill_indices row_of) {
    int64_t *strangers = NULL;
    int64_t found = 0;
    KRILL_TRY(krill_find_strangers(context, partition, (krill_items){entries, row_of, KRILL_GLOBAL},
                                   false, &strangers, &found));
    if (found == 0) return KRILL_SUCCESS;
    KRILL_TRY(krill_fetch(context, &found, strangers, sizeof found));
    return KRILL_FAIL(KRILL_ERROR_INDEX,
                      "an entry is in row %" PRId64 ", but the rank has the %" PRId64
                      " rows from %" PRId64,
                      found + row_of.base, partition->count, partition->first + row_of.base);
}

static krill_status locate(krill_context *context, krill_locate_args *args, krill_terms *terms) {
    terms->values = args->values;
    terms->count = args->mirrored ? 2 * args->values : args->values;
    terms->row_of = krill_borrow(context, terms->count, sizeof *terms->row_of);
    terms->columns = krill_borrow(context, terms->count, sizeof *terms->columns);
    terms->source =
        krill_new_indices(context, terms->count, terms->count > INT32_MAX, KRILL_BLOCK_BORROWED);
    if (!terms->row_of || !terms->columns || !terms->source.data) return KRILL_ERROR_MEMORY;
    args->row_of = (krill_indices){terms->row_of, true, 0};
    args->columns = (krill_indices){terms->columns, true, 0};
    args->source = terms->source;
    args->nowhere = -1;
    return krill_locate(context, args, krill_judge_storage);
}

static krill_status assemble_terms(krill_context *context, const krill_storage *storage,
                                   const indexing *indices, krill_distributed_matrix *matrix,
                                   krill_assembly *assembly) {
    const krill_partition own = matrix->halo.partition;
    krill_locate_args args = {
        .cols = indices->cols,
        .renumbers = true,
        .has_global_columns = indices->is_global,
        .numbering = {own.first, indices->shares_rows ? 0 : own.count, indices->count,
                      krill_copy_from_host(context, indices->count, sizeof(int64_t),
                                           indices->numbers, KRILL_BLOCK_BORROWED)}};
    if (!args.numbering.ghost_numbers) return KRILL_ERROR_MEMORY;
    krill_parts parts;
    KRILL_TRY(krill_take_storage(context, storage, &args, &parts));
    if (indices->is_global && storage->shape.form == KRILL_AS_COORDINATES)
        KRILL_TRY(check_own_rows(context, &own, args.values, args.first[0]));
    krill_terms terms = {.may_leave = args.mirrored && indices->is_global &&
                                      storage->shape.form != KRILL_AS_FACES};
    KRILL_TRY(krill_on_any_rank(context, &terms.may_leave));
    if (indices->shares_rows) {
        KRILL_TRY(krill_share_rows(context, &own, indices->numbers));
        const krill_sharing *sharing = krill_sharing_of(context);
        terms = (krill_terms){
            .may_leave = true, .unit_count = sharing->halo.ghosts, .units = sharing->copies};
    }
    KRILL_TRY(locate(context, &args, &terms));
    KRILL_TRY(krill_assemble_terms(context, &terms, matrix, assembly));
    assembly->parts = parts;
    assembly->conjugates = args.image_source > 0;
    return KRILL_SUCCESS;
}

static krill_status find_indexing(krill_context *context, const krill_storage *storage,
                                  const krill_rank_lists *lists, const krill_partition *partition,
                                  indexing *found) {
    const int64_t rows = partition->count;
    *found = (indexing){.cols = partition->total, .is_global = true};
    if (storage->shape.form == KRILL_AS_STENCIL) {
        if (!storage->corner || !krill_is_global(context) || lists->kind != KRILL_NO_LISTS)
            return KRILL_FAIL(KRILL_ERROR_STATE,
                              "across ranks a stencil needs the corner of its box and a "
                              "communicator, and takes no lists or exchange");
        found->is_global = false;
        return krill_number_by_boxes(context, &storage->shape, storage->corner, partition,
                                     &found->numbers, &found->count);
    }
    if (!krill_is_global(context)) {
        *found =
            (indexing){.cols = rows + krill_callers_ghosts(context->ranks->agreement.connection)};
    } else if (lists->kind != KRILL_NO_LISTS) {
        *found = (indexing){.shares_rows = krill_shares_rows(lists)};
        KRILL_TRY(krill_number_by_lists(context, lists, partition, storage->shape.block,
                                        &found->numbers, &found->count));
        found->cols = found->shares_rows ? rows : rows + found->count;
    }
    if (storage->cols == storage->shape.rows || storage->cols == found->cols) return KRILL_SUCCESS;
    return KRILL_FAIL(
        KRILL_ERROR_SIZE, "the matrix has %" PRId64 " columns, but %s %" PRId64, storage->cols,
        found->is_global ? "the ranks' rows come to" : "its rows and ghosts come to", found->cols);
}

krill_status krill_assemble_rank_storage(krill_context *context, const krill_storage *storage,
                                         const krill_rank_lists *lists,
                                         krill_distributed_matrix *matrix,
                                         krill_assembly *assembly) {
    if (!context->ranks) return krill_assemble_storage(context, storage, 0, assembly);
    int64_t rows = 0;
    KRILL_TRY(krill_count_stored_rows(storage, &rows));
    KRILL_TRY(krill_check_alike(context, storage->shape.form, "the form of their matrices"));
    krill_halo *halo = &matrix->halo;
    KRILL_TRY(krill_make_partition(context, rows, &halo->partition));
    indexing indices;
    KRILL_TRY(find_indexing(context, storage, lists, &halo->partition, &indices));
    if (!krill_is_global(context)) {
        krill_storage square = *storage;
        square.cols = storage->shape.rows;
        halo->ghosts = indices.cols - rows;
        return krill_assemble_storage(context, &square, halo->ghosts, assembly);
    }
    return krill_is_plain_csr(context, storage) && !indices.shares_rows
               ? assemble_csr(context, storage, &indices, halo, assembly)
               : assemble_terms(context, storage, &indices, matrix, assembly);
}
