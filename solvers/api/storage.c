/* The calls that give a solver its matrix, in each form. */
#include <krill/storage.h>

#include "solvers/api/solver.h"
#include "src/runtime/error.h"

#include <inttypes.h>

static krill_storage storage_of(krill_storage_form form, int64_t rows, int64_t count,
                                krill_array first, krill_array second, const krill_array *values) {
    return (krill_storage){.shape = {.form = form, .rows = rows, .count = count, .block = 1},
                           .cols = rows,
                           .first = {first},
                           .second = {second},
                           .parts = 1,
                           .values = values};
}

static krill_status set_up(krill_solver *solver, const char *call, const krill_storage *storage,
                           const char *options) {
    return krill_set_up(solver, &(krill_source){.call = call, .storage = storage}, options);
}

static krill_status take_order(int32_t order, krill_storage *storage) {
    storage->shape.row_major = order == KRILL_ROW_MAJOR;
    if (order == KRILL_ROW_MAJOR || order == KRILL_COLUMN_MAJOR) return KRILL_SUCCESS;
    return KRILL_FAIL(KRILL_ERROR_OPTION, "the order is neither column-major nor row-major");
}

krill_status krill_solver_setup(krill_solver *solver, int64_t rows, int64_t cols,
                                krill_array row_start, krill_array columns, krill_array values,
                                const char *options) {
    krill_storage storage = storage_of(KRILL_AS_BLOCKS, rows, 0, row_start, columns, &values);
    storage.cols = cols;
    return set_up(solver, "setup", &storage, options);
}

krill_status krill_solver_setup_coo(krill_solver *solver, int64_t n, int64_t entries,
                                    krill_array rows, krill_array columns, krill_array values,
                                    const char *options) {
    const krill_storage storage =
        storage_of(KRILL_AS_COORDINATES, n, entries, rows, columns, &values);
    return set_up(solver, "setup_coo", &storage, options);
}

krill_status krill_solver_setup_bsr(krill_solver *solver, int64_t block_rows, int32_t block,
                                    int32_t order, krill_array row_start, krill_array columns,
                                    krill_array values, const char *options) {
    krill_storage storage = storage_of(KRILL_AS_BLOCKS, block_rows, 0, row_start, columns, &values);
    storage.shape.block = block;
    KRILL_TRY(krill_before_set_up(solver, take_order(order, &storage)));
    return set_up(solver, "setup_bsr", &storage, options);
}

krill_status krill_solver_setup_padded(krill_solver *solver, int64_t n, int64_t width,
                                       int32_t order, krill_array counts, krill_array columns,
                                       krill_array values, const char *options) {
    krill_storage storage = storage_of(KRILL_AS_PADDED_ROWS, n, width, counts, columns, &values);
    KRILL_TRY(krill_before_set_up(solver, take_order(order, &storage)));
    return set_up(solver, "setup_padded", &storage, options);
}

krill_status krill_solver_setup_split_bsr(krill_solver *solver, int64_t block_rows, int32_t block,
                                          int32_t order, krill_array diagonal,
                                          const krill_block_rows *upper,
                                          const krill_block_rows *lower, const char *options) {
    if (!upper)
        return krill_before_set_up(solver, KRILL_FAIL(KRILL_ERROR_NULL, "the upper part is null"));
    const krill_array parts[] = {diagonal, upper->values, lower ? lower->values : krill_no_array()};
    krill_storage storage =
        storage_of(KRILL_AS_SPLIT_BLOCKS, block_rows, 0, upper->row_start, upper->columns, parts);
    storage.shape.block = block;
    storage.shape.has_lower = lower != NULL;
    storage.parts = lower ? 3 : 2;
    if (lower) {
        storage.first[1] = lower->row_start;
        storage.second[1] = lower->columns;
    }
    KRILL_TRY(krill_before_set_up(solver, take_order(order, &storage)));
    return set_up(solver, "setup_split_bsr", &storage, options);
}

krill_status krill_solver_setup_ldu(krill_solver *solver, int64_t cells, int64_t faces,
                                    int32_t block, int32_t order, krill_array owner,
                                    krill_array neighbour, krill_array diagonal, krill_array upper,
                                    krill_array lower, const krill_outer_faces *outer,
                                    const char *options) {
    krill_array parts[] = {diagonal, upper, lower, lower};
    krill_storage storage = storage_of(KRILL_AS_FACES, cells, faces, owner, neighbour, parts);
    storage.shape.block = block;
    storage.shape.has_lower = lower.type != KRILL_NO_TYPE;
    storage.parts = storage.shape.has_lower ? 3 : 2;
    if (outer) {
        storage.shape.outer_faces = outer->count;
        storage.first[1] = outer->cell;
        storage.second[1] = outer->remote;
        parts[storage.parts++] = outer->values;
    }
    KRILL_TRY(krill_before_set_up(solver, take_order(order, &storage)));
    return set_up(solver, "setup_faces", &storage, options);
}

krill_status krill_solver_setup_faces(krill_solver *solver, int64_t cells, int64_t faces,
                                      krill_array owner, krill_array neighbour,
                                      krill_array diagonal, krill_array upper, krill_array lower,
                                      const char *options) {
    return krill_solver_setup_ldu(solver, cells, faces, 1, KRILL_COLUMN_MAJOR, owner, neighbour,
                                  diagonal, upper, lower, NULL, options);
}

static krill_status count_cells(int64_t nx, int64_t ny, int64_t nz, int64_t *cells) {
    KRILL_TRY(krill_check_size(nx, "nx"));
    KRILL_TRY(krill_check_size(ny, "ny"));
    KRILL_TRY(krill_check_size(nz, "nz"));
    if (__builtin_mul_overflow(nx, ny, cells) || __builtin_mul_overflow(*cells, nz, cells))
        return KRILL_FAIL(KRILL_ERROR_TOO_LARGE, "the box has too many cells to count");
    return KRILL_SUCCESS;
}

static krill_status check_stencil(int64_t nz, int32_t flags, int32_t points,
                                  const krill_array *coefficients) {
    if (points != 7 && (points != 5 || nz != 1))
        return KRILL_FAIL(KRILL_ERROR_SIZE,
                          "a stencil has 7 points, or 5 with nz = 1, not %" PRId32
                          " with nz = %" PRId64,
                          points, nz);
    if (flags < 0 || flags >= 2 * KRILL_NEIGHBOURS_ON_RIGHT)
        return KRILL_FAIL(KRILL_ERROR_OPTION, "%" PRId32 " is not a valid set of stencil flags",
                          flags);
    if (!coefficients) return KRILL_FAIL(KRILL_ERROR_NULL, "the list of coefficients is null");
    return KRILL_SUCCESS;
}

krill_status krill_solver_setup_box(krill_solver *solver, const int64_t *corner, int64_t nx,
                                    int64_t ny, int64_t nz, int32_t flags, int32_t points,
                                    const krill_array *coefficients, const char *options) {
    int64_t cells = 0;
    KRILL_TRY(krill_before_set_up(solver, count_cells(nx, ny, nz, &cells)));
    KRILL_TRY(krill_before_set_up(solver, check_stencil(nz, flags, points, coefficients)));

    krill_storage storage =
        storage_of(KRILL_AS_STENCIL, cells, 0, krill_no_array(), krill_no_array(), coefficients);
    const int64_t box[] = {nx, ny, nz};
    for (int32_t axis = 0; axis < 3; axis++) {
        storage.shape.box[axis] = box[axis];
        storage.shape.periodic[axis] = (flags & KRILL_PERIODIC_X << axis) != 0;
    }
    storage.parts = points;
    storage.negated = (flags & KRILL_NEIGHBOURS_ON_RIGHT) != 0;
    storage.corner = corner;
    return set_up(solver, "setup_stencil", &storage, options);
}

krill_status krill_solver_setup_stencil(krill_solver *solver, int64_t nx, int64_t ny, int64_t nz,
                                        int32_t flags, int32_t points,
                                        const krill_array *coefficients, const char *options) {
    return krill_solver_setup_box(solver, NULL, nx, ny, nz, flags, points, coefficients, options);
}

krill_status krill_solver_update(krill_solver *solver, krill_array values, const char *options) {
    return krill_change(solver, (krill_new_values){1, &values}, options);
}

static krill_status check_parts(int32_t count, const krill_array *parts) {
    if (count < 1)
        return KRILL_FAIL(KRILL_ERROR_SIZE,
                          "the number of arrays is %" PRId32 "; it must be 1 or more", count);
    if (!parts) return KRILL_FAIL(KRILL_ERROR_NULL, "the list of arrays is null");
    return KRILL_SUCCESS;
}

krill_status krill_solver_update_parts(krill_solver *solver, int32_t count,
                                       const krill_array *parts, const char *options) {
    KRILL_TRY(krill_before_change(solver, check_parts(count, parts)));
    return krill_change(solver, (krill_new_values){count, parts}, options);
}
