#include "src/distributed/terms.h"

#include "src/distributed/exchange.h"
#include "src/distributed/number_table.h"
#include "src/distributed/numbering.h"
#include "src/runtime/array.h"
#include "src/runtime/error.h"
#include "src/runtime/gather.h"
#include "src/runtime/indices.h"
#include "src/runtime/transfer.h"

#include <inttypes.h>

enum { ROWS, COLUMNS, SOURCES, ARRAYS };

/* Borrows the three numbers of each term that is for another rank, on the host. */
static krill_status fetch_leaving(krill_context *context, const krill_partition *partition,
                                  const krill_terms *terms, int64_t *count, int64_t **leaving) {
    int64_t *places = NULL;
    KRILL_TRY(krill_find_strangers(
        context, partition, krill_global_items(terms->count, terms->row_of), true, &places, count));
    int64_t *picked = krill_borrow(context, ARRAYS * *count, sizeof *picked);
    if (!picked) return KRILL_ERROR_MEMORY;
    const krill_indices arrays[ARRAYS] = {
        {terms->row_of, true, 0}, {terms->columns, true, 0}, terms->source};
    for (int32_t a = 0; a < ARRAYS; a++)
        krill_copy_indices(context, *count, arrays[a], (krill_indices){places, true, 0},
                           (krill_indices){picked + a * *count, true, 0});
    void *fetched = NULL;
    KRILL_TRY(krill_copy_to_host(context, ARRAYS * *count, sizeof *picked, picked, &fetched));
    *leaving = fetched;
    krill_give_back(context, picked);
    krill_give_back(context, places);
    return KRILL_SUCCESS;
}

/* Borrows the rows, and after them the columns, of the terms that arrive, on the host. */
static krill_status send_terms(krill_context *context, const krill_terms *terms,
                               krill_distributed_matrix *matrix, int64_t **arrived) {
    const krill_partition *partition = &matrix->halo.partition;
    krill_term_route *way = &matrix->terms;
    int64_t count = 0;
    int64_t *leaving = NULL;
    KRILL_TRY(fetch_leaving(context, partition, terms, &count, &leaving));
    int32_t *place = krill_borrow_on_host(context, count, sizeof *place);
    int64_t *ordered = krill_borrow_on_host(context, count, sizeof *ordered);
    if (!place || !ordered) return KRILL_ERROR_MEMORY;
    for (int64_t k = 0; k < count; k++) place[k] = krill_owner_of(context, partition, leaving[k]);
    KRILL_TRY(krill_make_route(context, count, place, &way->route));
    *arrived = krill_borrow_on_host(context, 2 * way->route.ghosts, sizeof **arrived);
    if (!*arrived) return KRILL_ERROR_MEMORY;
    for (int32_t a = 0; a < ARRAYS; a++) {
        for (int64_t k = 0; k < count; k++) ordered[place[k]] = leaving[a * count + k];
        if (a != SOURCES)
            KRILL_TRY(krill_exchange_packed_on_host(context, &way->route, sizeof *ordered, ordered,
                                                    *arrived + a * way->route.ghosts));
    }
    way->source = krill_copy_from_host(context, count, sizeof *ordered, ordered, KRILL_BLOCK_KEPT);
    return way->source ? KRILL_SUCCESS : KRILL_ERROR_MEMORY;
}

/* Writes local numbers for the global ones of the caller's own ghosts, in a host's array. */
static krill_status find_callers_ghosts(krill_context *context, const krill_halo *halo,
                                        int64_t count, int64_t *numbers) {
    void *fetched = NULL;
    KRILL_TRY(
        krill_copy_to_host(context, halo->ghosts, sizeof *numbers, halo->ghost_numbers, &fetched));
    krill_number_table table;
    KRILL_TRY(krill_open_table(context, halo->ghosts, &table));
    int64_t *ghost_at = fetched;
    for (int64_t g = 0; g < halo->ghosts; g++)
        ghost_at[krill_enter_number(&table, ghost_at[g])] = g;
    for (int64_t k = 0; k < count; k++) {
        const int32_t place = krill_find_number(&table, numbers[k]);
        if (place < 0)
            return KRILL_FAIL(KRILL_ERROR_STATE,
                              "the transpose needs an unknown of rank %" PRId32
                              " that the exchange does not fill; add that ghost, or give a "
                              "communicator and neighbour lists",
                              krill_owner_of(context, &halo->partition, numbers[k]));
        numbers[k] = halo->partition.count + ghost_at[place];
    }
    return KRILL_SUCCESS;
}

/* Gives all terms local numbers: the rank's own, those that have arrived, and the units. */
static krill_status number_terms(krill_context *context, const krill_terms *terms, int64_t guests,
                                 int64_t *arrived, krill_halo *halo, int32_t *const local[2]) {
    const krill_partition partition = halo->partition;
    const bool is_global = krill_is_global(context);
    if (!is_global) KRILL_TRY(find_callers_ghosts(context, halo, guests, arrived + guests));
    const int64_t *come =
        krill_copy_from_host(context, 2 * guests, sizeof *arrived, arrived, KRILL_BLOCK_BORROWED);
    if (!come) return KRILL_ERROR_MEMORY;
    const krill_items items[2][2] = {
        {krill_global_items(terms->count, terms->row_of), krill_global_items(guests, come)},
        {krill_global_items(terms->count, terms->columns),
         krill_global_items(guests, come + guests)}};
    const krill_numbering own = {partition.first, partition.count, 0, NULL};
    krill_numbering into[2][2] = {{own, own}, {own, KRILL_GLOBAL}};
    if (is_global) {
        KRILL_TRY(krill_find_ghosts(context, &partition, 2, items[COLUMNS], 1, halo));
        KRILL_TRY(krill_connect_halo(context, halo));
        into[COLUMNS][0] = into[COLUMNS][1] = krill_numbering_of(halo);
    }
    for (int32_t a = ROWS; a <= COLUMNS; a++) {
        for (int32_t p = 0; p < 2; p++)
            krill_change_numbering(context, items[a][p], into[a][p],
                                   (krill_indices){local[a] + p * terms->count, false, 0});
        context->backend->runtime.copy(context->backend, local[a] + terms->count + guests,
                                       terms->units, (size_t)terms->unit_count * sizeof **local);
    }
    krill_give_back(context, come);
    krill_give_back(context, terms->row_of);
    krill_give_back(context, terms->columns);
    return KRILL_SUCCESS;
}

/* Turns the places of the terms into those of their values, where guests follow the conjugates. */
static krill_status follow_sources(krill_context *context, const krill_terms *terms, int64_t guests,
                                   krill_assembly *assembly) {
    const bool is_wide = 2 * terms->values + guests > INT32_MAX;
    const krill_indices all =
        krill_new_indices(context, terms->count + guests, is_wide, KRILL_BLOCK_BORROWED);
    const krill_indices source =
        krill_new_indices(context, assembly->terms, is_wide, KRILL_BLOCK_KEPT);
    if (!all.data || !source.data) return KRILL_ERROR_MEMORY;
    krill_copy_indices(context, terms->count, terms->source, KRILL_IDENTITY, all);
    krill_change_numbering(
        context, (krill_items){guests, KRILL_IDENTITY, {2 * terms->values, guests, 0, NULL}},
        KRILL_GLOBAL,
        (krill_indices){(char *)all.data + (size_t)terms->count * krill_index_size(is_wide),
                        is_wide, 0});
    krill_copy_indices(context, assembly->terms, all, assembly->source, source);
    krill_give_back(context, assembly->source.data);
    krill_give_back(context, terms->source.data);
    krill_give_back(context, all.data);
    assembly->source = source;
    return KRILL_SUCCESS;
}

static krill_status accept(krill_context *context, const krill_locate_args *args) {
    (void)context, (void)args;
    return KRILL_SUCCESS;
}

krill_status krill_assemble_terms(krill_context *context, const krill_terms *terms,
                                  krill_distributed_matrix *matrix, krill_assembly *assembly) {
    krill_term_route *way = &matrix->terms;
    *way = (krill_term_route){.units = terms->unit_count};
    int64_t none = 0;
    int64_t *arrived = &none;
    if (terms->may_leave) KRILL_TRY(send_terms(context, terms, matrix, &arrived));
    const int64_t guests = way->route.ghosts + way->units, count = terms->count + guests;
    int32_t *const local[] = {krill_borrow(context, count, sizeof **local),
                              krill_borrow(context, count, sizeof **local)};
    if (!local[ROWS] || !local[COLUMNS]) return KRILL_ERROR_MEMORY;
    KRILL_TRY(number_terms(context, terms, way->route.ghosts, arrived, &matrix->halo, local));
    const int64_t rows = matrix->halo.partition.count;
    krill_locate_args args = {
        .shape = {.form = KRILL_AS_COORDINATES, .rows = rows, .count = count, .block = 1},
        .first = {{local[ROWS], false, 0}},
        .second = {{local[COLUMNS], false, 0}},
        .values = count,
        .cols = rows + matrix->halo.ghosts};
    KRILL_TRY(krill_assemble_located(context, &args, accept, assembly));
    return follow_sources(context, terms, guests, assembly);
}

krill_status krill_assemble_rank_values(krill_context *context,
                                        const krill_distributed_matrix *matrix,
                                        const krill_assembly *assembly, int32_t type,
                                        const krill_array *parts, const void **assembled) {
    const krill_term_route *way = &matrix->terms;
    if (!way->source) return krill_assemble_values(context, assembly, type, parts, assembled);
    krill_backend *backend = context->backend;
    const size_t size = (size_t)krill_type_size(type);
    krill_value_parts given;
    KRILL_TRY(krill_stage_parts(context, assembly, parts, &given));
    void *leaving = krill_borrow(context, way->route.sent, size);
    char *guests = krill_borrow(context, way->route.ghosts + way->units, size);
    if (!leaving || !guests) return KRILL_ERROR_MEMORY;
    backend->assemble_values[type].sum_groups(
        backend, way->route.sent,
        &(krill_sum_groups_args){NULL, {way->source, true, 0}, given, leaving});
    KRILL_TRY(krill_exchange_items(context, &way->route, size, leaving, guests));
    krill_fill_args one = {.value = {.wide = {0, 0}},
                           .size = (int32_t)size,
                           .to = guests + (size_t)way->route.ghosts * size};
    if (krill_is_single(type))
        __builtin_memcpy(&one.value, &(float){1}, sizeof(float));
    else
        __builtin_memcpy(&one.value, &(double){1}, sizeof(double));
    backend->gather->fill(backend, way->units, &one);
    given.guests = guests;
    given.is_joined = true;
    KRILL_TRY(krill_sum_terms(context, assembly, type, &given, assembled));
    krill_give_back(context, leaving);
    krill_give_back(context, guests);
    return KRILL_SUCCESS;
}
