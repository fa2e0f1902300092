#include "tools/krill-solve/triangle.h"

#include "tools/krill-solve/text.h"

#include <inttypes.h>
#include <stdlib.h>

/* Above, in or below the diagonal blocks, which PETSc saves whole: 1, 0 or -1. */
static int side_of(const linear_system *system, int64_t block, int64_t entry) {
    const int64_t row = (system->row_indices[entry] - 1) / block;
    const int64_t column = (system->columns[entry] - 1) / block;
    return (column > row) - (column < row);
}

static bool sort_entries(linear_system *a) {
    const krill_matrix matrix = krill_sparse_matrix(
        KRILL_COO, a->rows, a->cols, a->entries, 1, KRILL_ARRAY(a->row_indices, a->entries),
        KRILL_ARRAY(a->columns, a->entries), krill_array_of(a->values, a->type, a->entries));
    krill_context *context = NULL;
    const bool sorted = succeeded(krill_context_create(&context, "backend=cpu")) &&
                        succeeded(krill_coosort(context, KRILL_ROW_MAJOR, &matrix, krill_no_array(),
                                                krill_no_array()));
    krill_context_destroy(&context);
    return sorted;
}

/* The lower halves of the diagonal blocks give way to the images of their upper ones. */
static bool mirror(linear_system *system) {
    const int64_t size = krill_type_size(system->type), most = 2 * system->entries;
    linear_system whole = {.rows = system->rows,
                           .cols = system->cols,
                           .type = system->type,
                           .row_indices = allocate(most, KRILL_INT32),
                           .columns = allocate(most, KRILL_INT32),
                           .values = allocate(most, system->type)};
    const bool has_room = whole.row_indices && whole.columns && whole.values;
    for (int64_t k = 0; has_room && k < system->entries; k++) {
        const int32_t row = system->row_indices[k], column = system->columns[k];
        for (int image = 0; image < (row <= column) + (row < column); image++, whole.entries++) {
            whole.row_indices[whole.entries] = image ? column : row;
            whole.columns[whole.entries] = image ? row : column;
            memcpy((char *)whole.values + whole.entries * size,
                   (const char *)system->values + k * size, (size_t)size);
        }
    }
    free(system->row_indices);
    free(system->columns);
    free(system->values);
    system->row_indices = whole.row_indices, system->columns = whole.columns;
    system->values = whole.values, system->entries = whole.entries;
    return has_room && sort_entries(system);
}

bool settle_triangle(const arguments *command, linear_system *system) {
    const int64_t given = linear_system_block(system, command->options), block = given + !given;
    int64_t first_below = 0, above = 0;
    for (; first_below < system->entries && side_of(system, block, first_below) >= 0; first_below++)
        above += side_of(system, block, first_below);
    const bool is_upper = first_below == system->entries, is_square = system->rows == system->cols;
    if (!command->mirror) {
        if (is_upper && is_square && above > 0 && !command->replay)
            print_message("%s is upper triangular; if it is half of a symmetric matrix, as PETSc "
                          "saves SBAIJ, add --mirror",
                          command->matrix);
        return true;
    }
    if (!is_square) return FAILURE("--mirror needs a square matrix");
    if (is_upper) return mirror(system);
    return FAILURE("--mirror needs an upper triangle, but %s has the entry (%" PRId32 ", %" PRId32
                   "); if its diagonal blocks are whole, give their size as block=N",
                   command->matrix, system->row_indices[first_below], system->columns[first_below]);
}
