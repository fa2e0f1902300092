#include "solvers/precond/node_map.h"

#include "src/runtime/error.h"
#include "src/runtime/strided.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *const names[] = {"node", "direction"};

/* Every node takes memory, even if it has no row. */
static int64_t highest_number(int64_t rows, int32_t which) {
    enum { NODES_FOR_A_ROW = 16, NODES_THAT_ARE_FEW = 1 << 20 };
    if (which == KRILL_DIRECTION) return KRILL_MOST_DIRECTIONS;
    const int64_t most = NODES_FOR_A_ROW * rows + NODES_THAT_ARE_FEW;
    return most < INT32_MAX / KRILL_MOST_DIRECTIONS ? most : INT32_MAX / KRILL_MOST_DIRECTIONS - 1;
}

static krill_status copy_numbers(krill_context *context, const krill_array *array, int32_t which,
                                 krill_node_map *map) {
    int64_t *given = krill_borrow_on_host(context, map->rows, sizeof *given);
    if (!given) return KRILL_ERROR_MEMORY;
    KRILL_TRY(krill_fetch_integers(context, map->rows, array, given));
    const int64_t highest = highest_number(map->rows, which);
    const int64_t base = context->options.base;
    map->least[which] = INT32_MAX;
    for (int64_t row = 0; row < map->rows; row++) {
        const int64_t number = given[row];
        if (number < 0 || number > highest)
            return KRILL_FAIL(KRILL_ERROR_INDEX,
                              "the %s of row %" PRId64 " (counted from %" PRId64 ") is %" PRId64
                              ", which is negative or above the limit of %" PRId64,
                              names[which], row + base, base, number, highest);
        map->numbers[which * map->rows + row] = (int32_t)number;
        if (number < map->least[which]) map->least[which] = (int32_t)number;
        if (number > map->most[which]) map->most[which] = (int32_t)number;
    }
    krill_pool_give_back(&context->host.pool, given);
    return KRILL_SUCCESS;
}

static krill_status refuse_repeats(krill_context *context, const krill_node_map *map) {
    const int64_t nodes = map->most[KRILL_NODE] + 1;
    uint16_t *taken = krill_borrow_on_host(context, nodes, sizeof *taken);
    if (!taken) return KRILL_ERROR_MEMORY;
    __builtin_memset(taken, 0, (size_t)nodes * sizeof *taken);
    for (int64_t row = 0; row < map->rows; row++) {
        const int32_t node = map->numbers[row];
        const int32_t direction = map->numbers[map->rows + row];
        const int64_t base = context->options.base;
        if (taken[node] >> direction & 1U)
            return KRILL_FAIL(KRILL_ERROR_INDEX,
                              "row %" PRId64 " (counted from %" PRId64 ") has node %" PRId32
                              " and direction %" PRId32 ", as an earlier row does",
                              row + base, base, node, direction);
        taken[node] |= (uint16_t)(1U << direction);
    }
    return KRILL_SUCCESS;
}

krill_status krill_copy_node_map(krill_context *context, int64_t rows, const krill_array *node,
                                 const krill_array *direction, krill_node_map *map) {
    *map = (krill_node_map){.rows = 0};
    KRILL_TRY(krill_check_size(rows, "the number of rows"));
    if (rows == 0) return KRILL_SUCCESS;
    KRILL_TRY(krill_check_indices(node, rows, "the array of nodes"));
    KRILL_TRY(krill_check_indices(direction, rows, "the array of directions"));
    *map =
        (krill_node_map){.rows = rows, .numbers = calloc(2 * (size_t)rows, sizeof *map->numbers)};
    if (!map->numbers)
        return KRILL_FAIL(KRILL_ERROR_MEMORY, "out of host memory for a copy of the nodes");
    KRILL_TRY(copy_numbers(context, node, KRILL_NODE, map));
    KRILL_TRY(copy_numbers(context, direction, KRILL_DIRECTION, map));
    return refuse_repeats(context, map);
}

krill_status krill_check_node_map(const krill_node_map *map, const krill_space *space) {
    const int64_t base = space->context->options.base;
    if (map->rows == 0) return KRILL_SUCCESS;
    if (map->rows != space->length)
        return KRILL_FAIL(KRILL_ERROR_SIZE,
                          "nodes were given for %" PRId64 " rows, but the matrix has %" PRId64,
                          map->rows, space->length);
    for (int32_t which = KRILL_NODE; which <= KRILL_DIRECTION; which++)
        if (map->least[which] < base)
            return KRILL_FAIL(KRILL_ERROR_INDEX,
                              "a row's %s is %" PRId32 ", but they count from %" PRId64
                              ", as the matrix's indices do",
                              names[which], map->least[which], base);
    if (krill_count_in_map(map, space, KRILL_DIRECTION) <= KRILL_MOST_DIRECTIONS)
        return KRILL_SUCCESS;
    return KRILL_FAIL(KRILL_ERROR_INDEX,
                      "a row's direction is %" PRId32
                      ", but a node has at most %d, counted from %" PRId64,
                      map->most[KRILL_DIRECTION], KRILL_MOST_DIRECTIONS, base);
}
