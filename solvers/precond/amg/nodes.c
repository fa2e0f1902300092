/* The finest level's nodes: from the caller's map, from `block`, or from the pattern. */
#include "kernels/amg/node_maps.h"
#include "kernels/vector/gather.h"
#include "solvers/precond/amg/hierarchy.h"
#include "src/runtime/error.h"
#include "src/runtime/indices.h"
#include "src/runtime/scan.h"

#include <inttypes.h>

static krill_status keep_maps(krill_context *context, krill_scaled *matrix) {
    krill_nodes *nodes = &matrix->nodes;
    const int64_t slots = nodes->count * nodes->block;
    if (slots > INT32_MAX)
        return KRILL_FAIL(KRILL_ERROR_TOO_LARGE,
                          "%" PRId64 " nodes of %" PRId32 " unknowns are too many for multigrid on "
                          "one rank; give block=1",
                          nodes->count, nodes->block);
    nodes->slot_of_row = krill_keep(context, matrix->pattern.rows, sizeof *nodes->slot_of_row);
    nodes->row_of_slot = krill_keep(context, slots, sizeof *nodes->row_of_slot);
    if (!nodes->slot_of_row || !nodes->row_of_slot) return KRILL_ERROR_MEMORY;
    const krill_fill_args none = {
        {.narrow = (uint32_t)KRILL_NO_ROW}, NULL, sizeof *nodes->row_of_slot, nodes->row_of_slot};
    context->backend->gather->fill(context->backend, slots, &none);
    return KRILL_SUCCESS;
}

static krill_status take_map(const krill_subject *subject, krill_scaled *matrix) {
    krill_context *context = subject->space.context;
    const krill_node_map *map = &subject->modes->map;
    const int32_t base = (int32_t)context->options.base;
    if (map->rows != matrix->pattern.rows)
        return KRILL_FAIL(KRILL_ERROR_SIZE, "every rank with rows must call set_nodes if any does");
    matrix->nodes.count = krill_count_in_map(map, &subject->space, KRILL_NODE);
    KRILL_TRY(keep_maps(context, matrix));
    int32_t *staged = krill_borrow(context, 2 * map->rows, sizeof *staged);
    if (!staged) return KRILL_ERROR_MEMORY;
    context->backend->runtime.copy(context->backend, staged, map->numbers,
                                   2 * (size_t)map->rows * sizeof *staged);
    const krill_place_rows_args args = {
        {staged, false, base}, {staged + map->rows, false, base}, matrix->nodes};
    context->backend->node_maps[subject->space.type].place_rows(context->backend, map->rows, &args);
    krill_give_back(context, staged);
    return KRILL_SUCCESS;
}

static krill_status find_ragged_nodes(const krill_hierarchy *hierarchy, krill_scaled *matrix) {
    krill_context *context = hierarchy->context;
    const krill_node_maps_kernels *kernels = &context->backend->node_maps[hierarchy->type];
    const int64_t rows = matrix->pattern.rows;
    krill_flag_repeats_args args = {*matrix, krill_team_bits_of(&matrix->pattern),
                                    krill_borrow(context, rows, sizeof *args.repeats),
                                    krill_borrow(context, rows, sizeof *args.number)};
    if (!args.repeats || !args.number) return KRILL_ERROR_MEMORY;
    kernels->flag_repeats(context->backend, rows, &args);
    kernels->start_nodes(context->backend, rows, &args);
    KRILL_TRY(krill_run_scan(context, KRILL_INT32, rows, true, args.number, args.number));
    matrix->nodes.count = 0;
    if (rows > 0)
        KRILL_TRY(krill_fetch_index(context, (krill_indices){args.number, false, 0}, rows - 1,
                                    &matrix->nodes.count));
    KRILL_TRY(keep_maps(context, matrix));
    args.matrix = *matrix;
    kernels->direct_rows(context->backend, rows, &args);
    krill_give_back(context, args.repeats);
    krill_give_back(context, args.number);
    return KRILL_SUCCESS;
}

krill_status krill_find_nodes(krill_hierarchy *hierarchy, const krill_subject *subject) {
    krill_context *context = hierarchy->context;
    krill_scaled *matrix = &hierarchy->levels->matrix;
    const int64_t rows = matrix->pattern.rows;
    const int64_t named = krill_block_of(subject->options);
    KRILL_TRY(krill_check_modes(subject->modes, &subject->space, named));
    int64_t given[] = {subject->modes->map.rows,
                       krill_block_with(subject->modes, &subject->space, named)};
    KRILL_TRY(krill_max_over_ranks(context, 2, given));
    const bool has_map = given[0] > 0;
    if (!has_map && (rows % named != 0 || named > INT32_MAX))
        return KRILL_FAIL(KRILL_ERROR_OPTION,
                          "block=%" PRId64 " does not divide the matrix's %" PRId64
                          " rows; if fixed unknowns are left out, call set_nodes or give no block",
                          named, rows);

    krill_row_statistics statistics = {.nodes = {(int32_t)given[1], false}};
    hierarchy->has_found_nodes = hierarchy->recipe.finds_nodes && !has_map;
    if (hierarchy->has_found_nodes) statistics.nodes = subject->nodes;
    if (statistics.nodes.size == 0)
        KRILL_TRY(krill_sample_rows(context, hierarchy->type, &matrix->pattern, subject->values,
                                    &statistics));
    const int32_t block = statistics.nodes.size;
    matrix->nodes = (krill_nodes){.block = block, .count = rows / block};
    if (block == 1 || !(has_map || statistics.nodes.is_ragged)) return KRILL_SUCCESS;
    return has_map ? take_map(subject, matrix) : find_ragged_nodes(hierarchy, matrix);
}
