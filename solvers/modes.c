#include "solvers/modes.h"

#include "src/error.h"
#include "src/strided.h"

#include <inttypes.h>
#include <stdlib.h>

krill_array krill_view_of_modes(const krill_modes *modes) {
    const int32_t type = modes->parts == 2 ? KRILL_COMPLEX128 : KRILL_REAL64;
    const int64_t size = krill_type_size(type);
    return (krill_array){
        modes->values, type, 2, {modes->length, modes->count}, {size, size * modes->length}};
}

void krill_forget_modes(krill_modes *modes) {
    free(modes->values);
    *modes = (krill_modes){.serial = modes->serial + 1};
}

static krill_status fetch_as_doubles(krill_context *context, const krill_array *array,
                                     int64_t count, double *values) {
    const bool is_single = krill_is_single(array->type);
    const size_t size = (size_t)krill_type_size(array->type);
    float *singles =
        is_single ? krill_pool_take(&context->host.pool, count, size, KRILL_BLOCK_BORROWED) : NULL;
    if (is_single && !singles) return KRILL_ERROR_MEMORY;
    const krill_array copy =
        krill_array_of(is_single ? (void *)singles : (void *)values, array->type, count);
    KRILL_TRY(krill_transfer(context, count, array, &copy));
    KRILL_TRY(krill_wait(context));
    for (size_t k = 0; is_single && k < (size_t)count * size / sizeof(float); k++)
        values[k] = singles[k];
    krill_pool_give_back(&context->host.pool, singles);
    return KRILL_SUCCESS;
}

/* Before set-up the caller's base is not known, so a message says which it uses. */
static krill_status check_finite(const krill_modes *modes, int64_t base) {
    for (int64_t k = 0; k < modes->count * modes->length * modes->parts; k++) {
        if (isfinite(modes->values[k])) continue;
        const int64_t column = k / modes->parts / modes->length;
        const int64_t row = k / modes->parts % modes->length;
        if (modes->are_coordinates)
            return KRILL_FAIL(KRILL_ERROR_VALUE,
                              "the %c coordinate of node %" PRId64 " (counted from %" PRId64
                              ") is not finite",
                              "xyz"[row], column + base, base);
        return KRILL_FAIL(KRILL_ERROR_VALUE,
                          "near-null vector %" PRId64 " is not finite in row %" PRId64
                          " (counted from %" PRId64 ")",
                          column + base, row + base, base);
    }
    return KRILL_SUCCESS;
}

/* About a far origin, a rotation is a translation to within rounding. */
static void measure_coordinates(krill_modes *modes) {
    double reach = 0;
    for (int64_t axis = 0; axis < modes->length; axis++) {
        double low = HUGE_VAL;
        double high = -HUGE_VAL;
        for (int64_t node = 0; node < modes->count; node++) {
            const double place = modes->values[node * modes->length + axis];
            if (place < low) low = place;
            if (place > high) high = place;
        }
        modes->centre[axis] = low / 2 + high / 2;
        reach = fmax(reach, high / 2 - low / 2);
    }
    modes->scale[0] = krill_unit_scale(KRILL_REAL64, reach);
}

static krill_status measure_vectors(krill_modes *modes, int64_t base) {
    const int64_t doubles = modes->length * modes->parts;
    for (int64_t v = 0; v < modes->count; v++) {
        double largest = 0;
        for (int64_t k = v * doubles; k < (v + 1) * doubles; k++)
            if (fabs(modes->values[k]) > largest) largest = fabs(modes->values[k]);
        if (largest == 0 && doubles > 0)
            return KRILL_FAIL(KRILL_ERROR_VALUE,
                              "near-null vector %" PRId64 " (counted from %" PRId64 ") is zero",
                              v + base, base);
        modes->scale[v] = krill_unit_scale(KRILL_REAL64, largest);
    }
    return KRILL_SUCCESS;
}

krill_status krill_copy_modes(krill_context *context, const krill_array *array, bool by_columns,
                              krill_modes *modes) {
    modes->parts = krill_is_complex(array->type) ? 2 : 1;
    const int64_t elements = modes->count * modes->length;
    modes->values = calloc((size_t)(elements * modes->parts) + 1, sizeof *modes->values);
    if (!modes->values)
        return KRILL_FAIL(KRILL_ERROR_MEMORY, "out of host memory for a copy of the %s",
                          modes->are_coordinates ? "coordinates" : "near-null vectors");
    if (!by_columns) KRILL_TRY(fetch_as_doubles(context, array, elements, modes->values));
    for (int64_t v = 0; by_columns && v < modes->count; v++) {
        const krill_array column = krill_column_of(*array, v);
        KRILL_TRY(fetch_as_doubles(context, &column, modes->length,
                                   modes->values + v * modes->length * modes->parts));
    }
    KRILL_TRY(check_finite(modes, context->options.base));
    if (!modes->are_coordinates) return measure_vectors(modes, context->options.base);
    measure_coordinates(modes);
    return KRILL_SUCCESS;
}

static int64_t count_of_vectors(const krill_modes *modes, int64_t block) {
    if (!modes->are_coordinates) return modes->count;
    return block + (modes->length == 3 ? 3 : 1);
}

static krill_status check_coordinates(const krill_modes *modes, int64_t rows, int64_t block) {
    const int64_t dimensions = modes->length;
    if (block < dimensions)
        return KRILL_FAIL(KRILL_ERROR_OPTION,
                          "coordinates in %" PRId64 " dimensions need block=%" PRId64
                          " or more, for a displacement along each axis, but block is %" PRId64
                          "%s",
                          dimensions, dimensions, block,
                          block == 1 ? "; one unknown to a node needs no coordinates" : "");
    if (block > KRILL_MOST_MODES || count_of_vectors(modes, block) > KRILL_MOST_MODES)
        return KRILL_FAIL(KRILL_ERROR_TOO_LARGE,
                          "block=%" PRId64 " and the rotations make more than the %d near-null "
                          "vectors that multigrid takes; give the vectors in place of coordinates",
                          block, KRILL_MOST_MODES);
    if (modes->count * block == rows) return KRILL_SUCCESS;
    return KRILL_FAIL(KRILL_ERROR_SIZE,
                      "the coordinates are of %" PRId64 " nodes, which with block=%" PRId64
                      " make %" PRId64 " rows, but the matrix has %" PRId64,
                      modes->count, block, modes->count * block, rows);
}

krill_status krill_check_modes(const krill_modes *modes, const krill_space *space, int64_t block) {
    if (modes->count == 0) return KRILL_SUCCESS;
    if (modes->are_coordinates) return check_coordinates(modes, space->length, block);
    if (modes->parts == 2 && !krill_is_complex(space->type))
        return KRILL_FAIL(KRILL_ERROR_TYPE,
                          "the near-null vectors are complex, but the matrix is %s",
                          krill_type_name(space->type));
    if (modes->length == space->length) return KRILL_SUCCESS;
    return KRILL_FAIL(KRILL_ERROR_SIZE,
                      "a near-null vector has %" PRId64 " elements, but the matrix has %" PRId64
                      " rows",
                      modes->length, space->length);
}

static void make_vectors(const krill_modes *modes, const double *staged, const krill_space *space,
                         int64_t block, char *vectors) {
    krill_backend *backend = space->context->backend;
    const krill_modes_kernels *kernels = &backend->modes[space->type];
    const int64_t rows = space->length;
    if (modes->are_coordinates) {
        const krill_rigid_modes_args args = {staged,
                                             rows,
                                             (int32_t)modes->length,
                                             (int32_t)block,
                                             {modes->centre[0], modes->centre[1], modes->centre[2]},
                                             modes->scale[0],
                                             vectors};
        kernels->rigid_modes(backend, rows, &args);
        return;
    }
    for (int64_t v = 0; v < modes->count; v++, vectors += (size_t)rows * krill_element_size(space))
        kernels->round_mode(backend, rows,
                            &(krill_round_mode_args){staged + v * rows * modes->parts, modes->parts,
                                                     modes->scale[v], vectors});
}

krill_status krill_mode_vectors(const krill_modes *modes, const krill_space *space, int64_t block,
                                int64_t *count, void **vectors) {
    *count = 0;
    *vectors = NULL;
    if (modes->count == 0) return KRILL_SUCCESS;
    KRILL_TRY(krill_check_modes(modes, space, block));
    krill_context *context = space->context;
    const krill_array given = krill_view_of_modes(modes);
    void *staged = NULL;
    KRILL_TRY(
        krill_stage(context, &given, modes->count * modes->length, KRILL_STAGE_CONTENTS, &staged));
    const int64_t made = count_of_vectors(modes, block);
    *vectors = krill_borrow(context, made * space->length, krill_element_size(space));
    if (!*vectors) return KRILL_ERROR_MEMORY;
    make_vectors(modes, staged, space, block, *vectors);
    krill_give_back(context, staged);
    *count = made;
    return KRILL_SUCCESS;
}
