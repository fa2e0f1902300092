#include "tools/krill-solve/partition.h"

#include "tools/krill-solve/text.h"

#include <stdlib.h>

/* Of a row that counts from 0, and may be one past the last. */
static int64_t first_entry(const linear_system *system, int64_t row) {
    if (system->row_start) return system->row_start[row] - 1;
    int64_t low = 0, high = system->entries;
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        if (system->row_indices[middle] <= row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* With no word on the nodes, multigrid may find any of 2 to 6 unknowns, which all divide 60. */
static int64_t rows_kept_together(const linear_system *system, const char *options, int32_t parts) {
    enum { ANY_NODE = 60, FEWEST_RUNS = 4 };
    const int64_t block = linear_system_block(system, options);
    const char *fields = options_value(options, "fields");
    if (block > 0) return block;
    if (!fields || !strchr("12345678", fields[strspn(fields, " \t\"'")]))
        return system->rows >= (int64_t)ANY_NODE * FEWEST_RUNS * parts ? ANY_NODE : 1;
    int64_t listed = 1;
    for (fields += strspn(fields, " \t\"'"); *fields && strchr("0123456789/", *fields); fields++)
        listed += *fields == '/';
    return listed;
}

void cut_rows(const linear_system *system, const char *options, int32_t parts, int64_t *cuts) {
    const int64_t unit = rows_kept_together(system, options, parts);
    const double share = (double)(system->entries + system->rows) / parts;
    int64_t row = 0;
    for (int32_t part = 0; part < parts; part++) {
        while (row + unit <= system->rows &&
               (double)(first_entry(system, row) + row) < part * share)
            row += unit;
        cuts[part] = row;
    }
    cuts[parts] = system->rows;
}

/* Null for a null array. Clears *has_room if there is no memory. */
static void *copy_of(const void *array, int32_t type, int64_t first, int64_t count,
                     bool *has_room) {
    const int64_t size = krill_type_size(type);
    void *copy = array ? allocate(count, type) : NULL;
    if (copy) memcpy(copy, (const char *)array + first * size, (size_t)(count * size));
    *has_room &= copy || !array;
    return copy;
}

static vector_set rows_of_set(const vector_set *set, int64_t first, int64_t rows, bool *has_room) {
    if (!set->values) return *set;
    const int64_t size = krill_type_size(set->type);
    char *values = allocate(rows * set->count, set->type);
    for (int64_t k = 0; values && k < set->count; k++)
        memcpy(values + k * rows * size,
               (const char *)set->values + (k * set->length + first) * size, (size_t)(rows * size));
    *has_room &= values != NULL;
    return (vector_set){values, set->type, rows, set->count};
}

/* Numbers the part's nodes from 1 as they first occur, and gives it their coordinates. A node that
 * has none gets a number past those that have, for the library to refuse. */
static bool renumber_nodes(const vector_set *places, linear_system *part) {
    int32_t *nodes = part->nodes.values, most = 0, count = 0;
    for (int64_t row = 0; row < part->rows; row++) most = nodes[row] > most ? nodes[row] : most;
    int32_t *renumbered = allocate(most, KRILL_INT32);
    double *own = allocate(part->rows * places->length, KRILL_REAL64);
    for (int64_t row = 0; renumbered && own && row < part->rows; row++) {
        const int64_t node = nodes[row] - 1;
        if (places->count > 0 && node >= places->count) continue;
        if (!renumbered[node] && places->count > 0)
            memcpy(own + count * places->length,
                   (const double *)places->values + node * places->length,
                   (size_t)places->length * sizeof *own);
        if (!renumbered[node]) renumbered[node] = ++count;
        nodes[row] = renumbered[node];
    }
    part->coordinates = (vector_set){own, KRILL_REAL64, places->length, places->count ? count : 0};
    const bool had_room = renumbered && own;
    free(renumbered);
    return had_room;
}

static void copy_coordinates(const linear_system *system, int64_t first, linear_system *part,
                             bool *has_room) {
    const vector_set *places = &system->coordinates;
    if (part->nodes.values) {
        *has_room &= renumber_nodes(places, part);
    } else if (places->count > 0) {
        const int64_t from = first * places->count / system->rows;
        const int64_t count = (first + part->rows) * places->count / system->rows - from;
        part->coordinates =
            (vector_set){copy_of(places->values, KRILL_REAL64, from * places->length,
                                 count * places->length, has_room),
                         KRILL_REAL64, places->length, count};
    }
}

/* Its rows are those of the last field. */
static void copy_schur(const linear_system *system, int64_t first, linear_system *part,
                       bool *has_room) {
    const int32_t *fields = system->fields.values;
    const csr_matrix *schur = &system->schur;
    int32_t last = 0;
    for (int64_t row = 0; row < system->rows; row++) last = fields[row] > last ? fields[row] : last;
    int64_t from = 0, to = 0;
    for (int64_t row = 0; row < first + part->rows; row++) {
        to += fields[row] == last && to < schur->rows;
        if (row < first) from = to;
    }
    if (first + part->rows == system->rows && part->rows > 0) to = schur->rows;
    const int64_t start = schur->row_start[from] - 1, entries = schur->row_start[to] - 1 - start;
    part->schur = (csr_matrix){
        to - from, entries, copy_of(schur->row_start, KRILL_INT64, from, to - from + 1, has_room),
        copy_of(schur->columns, KRILL_INT32, start, entries, has_room),
        copy_of(schur->values, system->type, start, entries, has_room)};
    for (int64_t row = 0; *has_room && row <= to - from; row++) part->schur.row_start[row] -= start;
}

bool copy_rows(const linear_system *system, int64_t first, int64_t end, linear_system *part) {
    const int64_t rows = end - first, start = first_entry(system, first);
    const int64_t entries = first_entry(system, end) - start;
    bool has_room = true;
    *part = (linear_system){.rows = rows, .cols = rows, .entries = entries, .type = system->type};
    part->row_start = copy_of(system->row_start, KRILL_INT32, first, rows + 1, &has_room);
    for (int64_t row = 0; part->row_start && row <= rows; row++)
        part->row_start[row] -= (int32_t)start;
    if (!system->row_start)
        part->row_indices = copy_of(system->row_indices, KRILL_INT32, start, entries, &has_room);
    part->columns = copy_of(system->columns, KRILL_INT32, start, entries, &has_room);
    part->values = copy_of(system->values, system->type, start, entries, &has_room);
    part->b = copy_of(system->b, system->type, first, rows, &has_room);
    part->null_space = rows_of_set(&system->null_space, first, rows, &has_room);
    part->modes = rows_of_set(&system->modes, first, rows, &has_room);
    part->nodes = rows_of_set(&system->nodes, first, rows, &has_room);
    part->fields = rows_of_set(&system->fields, first, rows, &has_room);
    if (has_room) copy_coordinates(system, first, part, &has_room);
    if (has_room && system->schur.rows > 0) copy_schur(system, first, part, &has_room);
    return has_room;
}
