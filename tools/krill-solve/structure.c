#include "tools/krill-solve/structure.h"

#include "tools/krill-solve/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_VALUES_PER_ROW = 64, MOST_FIELDS = 8 };

/* The library checks the shape. Here it is only kept from taking memory without end. */
static bool load_set(const char *path, const krill_file *file, int32_t type, int64_t most_values,
                     vector_set *set) {
    const int64_t rows = krill_file_rows(file), cols = krill_file_cols(file);
    if (rows * cols > most_values)
        return FAILURE("%s is %" PRId64 " by %" PRId64 ", far too large for the matrix", path, rows,
                       cols);
    *set = (vector_set){allocate(rows * cols, type), type, rows, cols};
    return set->values &&
           succeeded(krill_file_get_dense(file, krill_array_of(set->values, type, rows * cols)));
}

static bool load_numbers(const char *path, const krill_file *file, int64_t n, int64_t columns,
                         vector_set *set) {
    const int64_t rows = krill_file_rows(file), cols = krill_file_cols(file);
    if (rows * cols != n * columns || (cols != columns && !(rows == 1 && columns == 1)))
        return FAILURE("%s must have %s of %" PRId64 " numbers", path,
                       columns == 1 ? "a column" : "two columns", n);
    if (!load_set(path, file, KRILL_REAL64, columns * n, set)) return false;
    set->length = n, set->count = columns;
    double *given = set->values;
    int32_t *numbers = set->values = allocate(columns * n, set->type = KRILL_INT32);
    int64_t k = 0;
    for (; numbers && k < columns * n && given[k] >= 1 && given[k] <= INT32_MAX; k++)
        if ((numbers[k] = (int32_t)given[k]) != given[k]) break;
    free(given);
    return numbers &&
           (k == columns * n ||
            FAILURE("%s: row %" PRId64 " has no whole number from 1 up", path, k % n + 1));
}

/* Vectors that were saved as rows serve as well as columns. */
static bool transpose(vector_set *set) {
    const int64_t size = krill_type_size(set->type), total = set->length * set->count;
    char *turned = allocate(total, set->type);
    for (int64_t k = 0; turned && k < total; k++)
        memcpy(turned + (k % set->length * set->count + k / set->length) * size,
               (const char *)set->values + k * size, (size_t)size);
    free(set->values);
    *set = (vector_set){turned, set->type, set->count, set->length};
    return turned != NULL;
}

static bool load_columns(const char *path, const krill_file *file, int32_t type, int64_t n,
                         int64_t most_values, vector_set *set) {
    const int64_t rows = krill_file_rows(file), cols = krill_file_cols(file);
    if ((rows != n || cols > n) && (cols != n || rows > n))
        return FAILURE("%s is %" PRId64 " by %" PRId64 ", but the matrix needs columns of %" PRId64
                       " elements, and at most as many",
                       path, rows, cols, n);
    return load_set(path, file, type, most_values, set) && (rows == n || transpose(set));
}

static bool is_dimension(int64_t number) {
    return number == 2 || number == 3;
}

/* The library wants a column for each node. One long column is x, y and z of each in turn, as in a
 * vector of PETSc's, and then only the block says how many belong together. */
static bool shape_coordinates(const arguments *command, linear_system *system) {
    vector_set *places = &system->coordinates;
    if (command->has_saved_coordinates) return true;
    if (is_dimension(places->count)) return transpose(places);
    const int64_t block = linear_system_block(system, command->options);
    if (places->count == 1 && is_dimension(block) && places->length % block == 0) {
        places->count = places->length / block;
        places->length = block;
    }
    return (is_dimension(places->length) && places->count > 1) ||
           FAILURE("%s is %" PRId64 " by %" PRId64
                   ", but coordinates are 2 or 3 columns with a row "
                   "for each node, or one column with block=2 or block=3",
                   command->coordinates, places->length, places->count);
}

static bool load_coordinates(const arguments *command, const krill_file *file,
                             linear_system *system) {
    const vector_set *places = &system->coordinates;
    const int64_t n = system->rows;
    if (!load_set(command->coordinates, file, KRILL_REAL64, MOST_VALUES_PER_ROW * n,
                  &system->coordinates) ||
        !shape_coordinates(command, system))
        return false;
    if (command->nodes || linear_system_block(system, command->options) > 0) return true;
    if (places->count == 0 || n % places->count != 0)
        return FAILURE("%s has %" PRId64 " nodes, which do not divide the matrix's %" PRId64
                       " rows; if fixed unknowns are left out, give --nodes",
                       command->coordinates, places->count, n);
    snprintf(system->options, sizeof system->options, "block=%" PRId64, n / places->count);
    return true;
}

static bool lists_sizes(const char *word) {
    return strchr(word, ',') && !word[strspn(word, "0123456789,")] && access(word, F_OK) != 0;
}

static bool load_field_sizes(const char *word, int64_t n, vector_set *set) {
    int32_t *fields = allocate(n, KRILL_INT32), field = 0;
    *set = (vector_set){fields, KRILL_INT32, n, 1};
    if (!fields) return false;
    int64_t row = 0;
    for (char *end = NULL; !end || *end;) {
        const int64_t size = strtoll(end ? end + 1 : word, &end, 10);
        if (size < 1 || ++field > MOST_FIELDS)
            return FAILURE("--fields %s must list up to %d sizes, each from 1", word, MOST_FIELDS);
        if (size > n - row) break;
        for (const int64_t stop = row + size; row < stop; row++) fields[row] = field;
        if (!*end && row == n) return true;
    }
    return FAILURE("the sizes in --fields %s do not add up to the matrix's %" PRId64 " rows", word,
                   n);
}

static bool load_schur(const char *path, const krill_file *file, linear_system *system) {
    if (!file) return true;
    const int64_t rows = krill_file_rows(file), entries = krill_file_entries(file);
    if (rows != krill_file_cols(file) || rows > system->rows)
        return FAILURE("%s must be square, and smaller than the matrix", path);
    csr_matrix *schur = &system->schur;
    *schur = (csr_matrix){rows, entries, allocate(rows + 1, KRILL_INT64),
                          allocate(entries, KRILL_INT32), allocate(entries, system->type)};
    return schur->row_start && schur->columns && schur->values &&
           succeeded(krill_file_get_csr(file, 1, KRILL_ARRAY(schur->row_start, rows + 1),
                                        KRILL_ARRAY(schur->columns, entries),
                                        krill_array_of(schur->values, system->type, entries)));
}

typedef enum table_kind { MODES, COORDINATES, NODES, FIELDS } table_kind;

static bool take_table(const arguments *command, table_kind kind, const krill_file *file,
                       linear_system *system) {
    const int64_t n = system->rows;
    if (kind == COORDINATES) return load_coordinates(command, file, system);
    if (kind == NODES) return load_numbers(command->nodes, file, n, 2, &system->nodes);
    if (kind == FIELDS) return load_numbers(command->fields, file, n, 1, &system->fields);
    return load_columns(command->modes, file, krill_file_type(file), n, MOST_VALUES_PER_ROW * n,
                        &system->modes);
}

static bool load_table(const arguments *command, table_kind kind, const char *path,
                       linear_system *system) {
    if (!path) return true;
    if (kind == FIELDS && lists_sizes(path))
        return load_field_sizes(path, system->rows, &system->fields);
    if (kind == MODES || kind == COORDINATES) {
        free(system->coordinates.values);
        system->coordinates = (vector_set){.count = 0};
    }
    krill_file *file = NULL;
    const bool loaded =
        succeeded(krill_file_open_table(&file, path)) && take_table(command, kind, file, system);
    krill_file_close(&file);
    return loaded;
}

bool load_structure(const arguments *command, const input_files *files, linear_system *system) {
    const int64_t n = system->rows;
    return (!files->null_space || load_columns(command->null_space, files->null_space, system->type,
                                               n, n * n, &system->null_space)) &&
           load_table(command, MODES, command->modes, system) &&
           load_table(command, COORDINATES, command->coordinates, system) &&
           load_table(command, NODES, command->nodes, system) &&
           load_table(command, FIELDS, command->fields, system) &&
           load_schur(command->schur, files->schur, system);
}
