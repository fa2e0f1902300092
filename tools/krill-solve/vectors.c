#include "tools/krill-solve/vectors.h"

#include "tools/krill-solve/text.h"

#include <inttypes.h>
#include <stdlib.h>

/* A file's many sparse columns may be far too large to hold in full. */
static bool copy_column(const krill_file *file, int64_t column, int32_t type, char *vector) {
    const int64_t count = krill_file_entries(file), size = krill_type_size(type);
    int32_t *rows = allocate(count, KRILL_INT32), *columns = allocate(count, KRILL_INT32);
    char *values = allocate(count, type);
    const bool copied =
        rows && columns && values &&
        succeeded(krill_file_get_coo(file, 0, KRILL_ARRAY(rows, count), KRILL_ARRAY(columns, count),
                                     krill_array_of(values, type, count)));
    for (int64_t k = 0; copied && k < count; k++)
        if (columns[k] == column) memcpy(vector + rows[k] * size, values + k * size, (size_t)size);
    free(rows);
    free(columns);
    free(values);
    return copied;
}

/* Fills a zeroed vector. One row serves as well as one column. Of several columns it takes the
 * chosen one, counted from 1; 0 chooses none. */
static bool copy_vector(const char *path, const krill_file *file, int64_t column,
                        const linear_system *system, void *vector) {
    const int64_t rows = krill_file_rows(file), cols = krill_file_cols(file), n = system->rows;
    if ((rows == 1 || cols == 1) && rows * cols == n && column <= 1)
        return succeeded(krill_file_get_dense(file, krill_array_of(vector, system->type, n)));
    if (rows != n || column == 0)
        return FAILURE("%s is %" PRId64 " by %" PRId64 ", but the matrix needs a vector of %" PRId64
                       " elements%s",
                       path, rows, cols, n, rows == n ? "; choose a column with --column" : "");
    if (column > cols)
        return FAILURE("--column is %" PRId64 ", but %s has only %" PRId64, column, path, cols);
    return copy_column(file, column - 1, system->type, vector);
}

/* A file with right-hand sides stands for its vectors, not for its matrix. */
static bool load_vector(const arguments *command, const char *path, const krill_file *file,
                        int32_t kind, const linear_system *system, void *vector) {
    static const char *const names[] = {"right-hand side", "guess", "solution"};
    if (!is_own(path) && !krill_file_vectors(file, KRILL_FILE_RHS)) {
        const bool serves_all = kind != KRILL_FILE_RHS && krill_file_cols(file) == 1;
        return copy_vector(path, file, serves_all ? 0 : command->column, system, vector);
    }
    if (is_own(path)) path = command->matrix;
    const krill_file *vectors = krill_file_vectors(file, kind);
    if (!vectors) return FAILURE("%s comes with no %s", path, names[kind]);
    if (kind == KRILL_FILE_RHS && command->column == 0 && krill_file_cols(vectors) > 1)
        print_message("%s has %" PRId64 " right-hand sides; this is the first, and --column takes "
                      "another",
                      path, krill_file_cols(vectors));
    return copy_vector(path, vectors, command->column > 0 ? command->column : 1, system, vector);
}

static bool load_rhs(const arguments *command, const input_files *files, linear_system *system) {
    if (system->b && !command->rhs) return true;
    const int64_t parts = 1 + linear_system_is_complex(system);
    free(system->b);
    double *b = system->b = allocate(system->rows, system->type);
    if (!b) return false;
    if (files->rhs || is_own(command->rhs))
        return load_vector(command, command->rhs, files->rhs ? files->rhs : files->matrix,
                           KRILL_FILE_RHS, system, b);
    if (command->rhs) {
        for (int64_t row = 0; row < system->rows; row++) b[parts * row] = 1;
        return true;
    }
    if (system->file_rhs_count > 0 && !command->quiet)
        print_message("b is A times ones; --rhs own takes the one in %s", command->matrix);
    const double *values = system->values;
    for (int64_t k = 0; k < system->entries; k++)
        for (int64_t part = 0; part < parts; part++)
            b[parts * (system->row_indices[k] - 1) + part] += values[parts * k + part];
    return true;
}

static bool load_solution(const arguments *command, const krill_file *file, linear_system *system) {
    if (!is_own(command->rhs) || !krill_file_vectors(file, KRILL_FILE_SOLUTION) || command->single)
        return true;
    system->solution = allocate(system->rows, system->type);
    return system->solution &&
           load_vector(command, command->rhs, file, KRILL_FILE_SOLUTION, system, system->solution);
}

bool load_vectors(const arguments *command, const input_files *files, linear_system *system) {
    system->x = allocate(system->rows, system->type);
    return system->x && load_rhs(command, files, system) &&
           (!command->guess ||
            load_vector(command, command->guess, files->guess ? files->guess : files->matrix,
                        KRILL_FILE_GUESS, system, system->x)) &&
           load_solution(command, files->matrix, system);
}
