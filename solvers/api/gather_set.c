#include "solvers/api/gather_set.h"

#include "src/distributed/messages.h"
#include "src/runtime/array.h"
#include "src/runtime/error.h"
#include "src/runtime/strided.h"

#include <string.h>

/* Of so many items on each rank, in the order of the ranks. */
typedef struct gathering {
    krill_context *context;
    krill_partition partition;
    int64_t arriving;
    int32_t neighbour_count;
    krill_neighbour *neighbours;
} gathering;

static krill_status open_gathering(krill_context *context, int64_t count, gathering *g) {
    const bool is_first = krill_rank(context) == 0;
    *g = (gathering){.context = context,
                     .neighbour_count = is_first ? krill_rank_count(context) : 1};
    g->neighbours = krill_borrow_on_host(context, g->neighbour_count, sizeof *g->neighbours);
    if (!g->neighbours) return KRILL_ERROR_MEMORY;
    const krill_status status = krill_make_partition(context, count, &g->partition);
    const int64_t *starts = g->partition.starts;
    for (int32_t r = 0; status == KRILL_SUCCESS && r < g->neighbour_count; r++)
        g->neighbours[r] = (krill_neighbour){r, starts[r], is_first ? starts[r + 1] - starts[r] : 0,
                                             r > 0 ? count : 0, r > 0 ? 0 : count};
    g->arriving = is_first ? g->partition.total : 0;
    krill_give_back_on_host(context, starts);
    return status;
}

static krill_status send(const gathering *g, size_t size, const void *own, void *all) {
    return krill_exchange_on_host(
        g->context, &(krill_messages){g->neighbour_count, g->neighbours, false, size, own, all});
}

/* The view has so many columns of an element for each item, and becomes that of the whole. */
static krill_status gather_columns(const gathering *g, int32_t type, int64_t columns,
                                   krill_array *view) {
    krill_context *context = g->context;
    const int64_t size = krill_type_size(type), count = g->partition.count;
    char *own = krill_borrow_on_host(context, count * columns, (size_t)size);
    char *all = krill_borrow_on_host(context, g->arriving * columns, (size_t)size);
    if (!own || !all) return KRILL_ERROR_MEMORY;
    const krill_array packed = krill_array_of(own, type, count * columns);
    if (count * columns > 0) KRILL_TRY(krill_transfer(context, count * columns, view, &packed));
    KRILL_TRY(krill_wait(context));
    for (int64_t c = 0; c < columns; c++)
        KRILL_TRY(send(g, (size_t)size, own + c * count * size, all + c * g->arriving * size));
    krill_give_back_on_host(context, own);
    *view = (krill_array){all, type, 2, {g->arriving, columns}, {size, size * g->arriving}};
    return KRILL_SUCCESS;
}

/* A rank with no rows does not know how many columns an optional table has, or their type. */
static krill_status gather_table(const gathering *g, const char *name, krill_array *view) {
    const int64_t own[] = {view->extent[1], view->extent[1] > 0 ? view->type : 0};
    int64_t most[] = {own[0], own[1]};
    KRILL_TRY(krill_max_over_ranks(g->context, 2, most));
    if (most[0] == 0) return KRILL_SUCCESS;
    if (g->partition.count > 0 &&
        (own[0] != most[0] || own[1] != most[1] || view->extent[0] != g->partition.count))
        return KRILL_FAIL(KRILL_ERROR_SIZE, "the ranks' %s do not fit together", name);
    return gather_columns(g, (int32_t)most[1], most[0], view);
}

/* The three arrays are CSR, whose starts begin with `base`. `shift` is added to the columns. */
static krill_status gather_matrix(const gathering *rows, int32_t type, int64_t base, int64_t shift,
                                  krill_array *const arrays[3], int64_t *entries) {
    krill_context *context = rows->context;
    gathering of_entries;
    KRILL_TRY(open_gathering(context, *entries, &of_entries));
    int64_t *ends = krill_borrow_on_host(context, rows->partition.count + 1, sizeof *ends);
    int64_t *starts = krill_borrow_on_host(context, rows->arriving + 1, sizeof *starts);
    int64_t *columns = krill_borrow_on_host(context, *entries, sizeof *columns);
    if (!ends || !starts || !columns) return KRILL_ERROR_MEMORY;
    for (int64_t i = 0; i < rows->partition.count; i++)
        ends[i] = ((const int64_t *)arrays[0]->data)[i + 1] - base + of_entries.partition.first;
    starts[0] = 0;
    KRILL_TRY(send(rows, sizeof *ends, ends, starts + 1));
    for (int64_t k = 0; k < *entries; k++)
        columns[k] = ((const int64_t *)arrays[1]->data)[k] - base + shift;
    *arrays[0] = krill_array_of(starts, KRILL_INT64, rows->arriving + 1);
    *arrays[1] = krill_array_of(columns, KRILL_INT64, *entries);
    *entries = of_entries.arriving;
    KRILL_TRY(gather_columns(&of_entries, KRILL_INT64, 1, arrays[1]));
    return gather_columns(&of_entries, type, 1, arrays[2]);
}

static void drop_entries_of_no_column(krill_file_set *set) {
    int64_t *starts = set->row_start.data, *columns = set->columns.data;
    char *values = set->values.data;
    const size_t size = (size_t)krill_type_size(set->values.type);
    int64_t kept = 0;
    for (int64_t row = 0, k = 0; row < set->rows; row++) {
        for (; k < starts[row + 1]; k++) {
            if (columns[k] < 0) continue;
            memmove(values + (size_t)kept * size, values + (size_t)k * size, size);
            columns[kept++] = columns[k];
        }
        starts[row + 1] = kept;
    }
    set->entries = set->columns.extent[0] = set->values.extent[0] = kept;
}

static krill_array transposed(krill_array table) {
    return (krill_array){table.data,
                         table.type,
                         2,
                         {table.extent[1], table.extent[0]},
                         {table.stride[1], table.stride[0]}};
}

/* Nodes are numbered through the ranks too. */
static krill_status gather_nodes(const gathering *rows, krill_file_set *set) {
    krill_context *context = rows->context;
    double *node_of = set->nodes.data;
    const int64_t mapped = set->nodes.extent[1] > 0 ? set->nodes.extent[0] : 0;
    int64_t count = set->coordinates.extent[1];
    for (int64_t i = 0; set->coordinates.extent[1] == 0 && i < mapped; i++)
        if (node_of[i] > (double)count) count = (int64_t)node_of[i];
    gathering nodes;
    KRILL_TRY(open_gathering(context, count, &nodes));
    for (int64_t i = 0; i < mapped; i++) node_of[i] += (double)nodes.partition.first;
    KRILL_TRY(gather_table(rows, "maps of nodes", &set->nodes));
    krill_array *places = &set->coordinates;
    if (places->extent[1] > 0) *places = transposed(*places);
    KRILL_TRY(gather_table(&nodes, "coordinates", places));
    if (places->extent[1] > 0) *places = transposed(*places);
    return KRILL_SUCCESS;
}

/* With the caller's own exchange, its columns count within the rank. */
static krill_status gather_schur(krill_context *context, krill_file_set *set,
                                 krill_array arrays[3]) {
    krill_file_matrix *schur = &set->schur;
    gathering rows;
    KRILL_TRY(open_gathering(context, schur->rows, &rows));
    if (rows.partition.total == 0) return KRILL_SUCCESS;
    KRILL_TRY(gather_matrix(&rows, set->values.type, schur->base,
                            krill_is_global(context) ? 0 : rows.partition.first,
                            (krill_array *[]){arrays, arrays + 1, arrays + 2}, &schur->entries));
    *schur = (krill_file_matrix){rows.arriving, rows.arriving, schur->entries, 0,
                                 &arrays[0],    &arrays[1],    &arrays[2]};
    return KRILL_SUCCESS;
}

krill_status krill_gather_set(krill_context *context, krill_file_set *set,
                              krill_array schur_arrays[3]) {
    const int32_t type = set->values.type;
    gathering rows;
    KRILL_TRY(open_gathering(context, set->rows, &rows));
    KRILL_TRY(gather_matrix(&rows, type, 0, 0,
                            (krill_array *[]){&set->row_start, &set->columns, &set->values},
                            &set->entries));
    set->rows = rows.arriving;
    drop_entries_of_no_column(set);
    KRILL_TRY(gather_columns(&rows, type, 1, &set->b));
    KRILL_TRY(gather_columns(&rows, type, 1, &set->x));
    KRILL_TRY(gather_columns(&rows, type, set->null_vectors, &set->null_space));
    KRILL_TRY(gather_table(&rows, "near-null vectors", &set->near_null_space));
    KRILL_TRY(gather_table(&rows, "fields", &set->fields));
    KRILL_TRY(gather_nodes(&rows, set));
    return gather_schur(context, set, schur_arrays);
}
