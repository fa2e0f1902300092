/* The arrays that the calls work on. */
#include "tests/bench/sweep/sweep.h"

#include <stdlib.h>

static krill_array new_array(krill_context *context, bool on_host, int32_t type, int64_t length) {
    if (on_host) return krill_array_of(zeroed(length, (size_t)krill_type_size(type)), type, length);
    krill_array made;
    check(krill_allocate(context, type, length, &made));
    return made;
}

static void free_array(krill_context *context, bool on_host, krill_array *array) {
    if (on_host)
        free(array->data);
    else if (array->data)
        check(krill_free(context, array));
    *array = krill_array_of(NULL, array->type, 0);
}

static krill_array copy_of(krill_context *context, bool on_host, krill_array from) {
    const krill_array made = new_array(context, on_host, from.type, from.extent[0]);
    check(krill_copy(context, from.extent[0], from, made));
    return made;
}

static bool is_single(int32_t type) {
    return type == KRILL_REAL32 || type == KRILL_COMPLEX64;
}

static int64_t parts_of(int32_t type) {
    return type == KRILL_COMPLEX64 || type == KRILL_COMPLEX128 ? 2 : 1;
}

static krill_array in_type(krill_context *context, bool on_host, int32_t type, int64_t length,
                           const double *numbers) {
    const krill_array typed = new_array(context, true, type, length);
    for (int64_t i = 0; i < length; i++)
        if (is_single(type))
            ((float *)typed.data)[i * parts_of(type)] = (float)numbers[i];
        else
            ((double *)typed.data)[i * parts_of(type)] = numbers[i];
    if (on_host) return typed;
    const krill_array made = copy_of(context, false, typed);
    free(typed.data);
    return made;
}

/* The permutation reverses each run of 64, so it is as near as a mesh's neighbours are. */
subject make_subject(krill_context *context, const form *matrix, int32_t type, bool on_host) {
    subject on = {.shape = matrix->shape};
    const int64_t n = on.shape.n;
    double *numbers = zeroed(WIDTH * n + 1, sizeof *numbers);
    int32_t *places = zeroed(n, sizeof *places);
    for (int64_t i = 0; i <= WIDTH * n; i++) numbers[i] = (double)(i * i % 1009) / 1009 + 0.25;
    for (int64_t i = 0; i < n; i++)
        places[i] = (int32_t)(i < n - n % 64 ? i + 64 - 2 * (i % 64) : i + 1);
    for (int32_t a = 0; a < 2; a++) {
        on.arrays[FIRST_INDICES + a] =
            copy_of(context, on_host, KRILL_ARRAY(matrix->indices[a], matrix->lengths[a]));
        on.arrays[NEW_FIRST_INDICES + a] = krill_array_of(NULL, KRILL_INT32, 0);
    }
    on.arrays[VALUES] =
        in_type(context, on_host, type, on.shape.part_start[on.shape.parts], matrix->values);
    on.arrays[NEW_VALUES] = krill_array_of(NULL, type, 0);
    on.arrays[X_ARRAY] = in_type(context, on_host, type, WIDTH * n, numbers);
    on.arrays[Y_ARRAY] = in_type(context, on_host, type, n, numbers + 1);
    on.arrays[Z_ARRAY] = new_array(context, on_host, type, WIDTH * n);
    on.arrays[PERMUTATION] = copy_of(context, on_host, KRILL_ARRAY(places, n));
    free(numbers);
    free(places);
    return on;
}

void free_subject(krill_context *context, bool on_host, subject *on) {
    for (int32_t a = 0; a < ARRAY_COUNT; a++) free_array(context, on_host, &on->arrays[a]);
}

static krill_matrix matrix_in(const subject *on, int32_t format, int64_t count,
                              const krill_array *arrays) {
    const int64_t n = on->shape.n;
    if (format == KRILL_BSR)
        return krill_bsr_matrix(n, n, count, (int32_t)on->shape.block, KRILL_COLUMN_MAJOR, 1,
                                arrays[0], arrays[1], arrays[2]);
    const bool by_columns = format == KRILL_CSC;
    return krill_sparse_matrix(format, n, n, count, 1, arrays[by_columns], arrays[!by_columns],
                               arrays[2]);
}

krill_matrix matrix_of(const subject *on) {
    const int64_t kind = on->shape.kind;
    const bool has_starts = kind != AS_COORDINATES && kind != AS_MIXED_COORDINATES;
    return matrix_in(on,
                     kind == AS_BLOCKS ? KRILL_BSR
                     : has_starts      ? KRILL_CSR
                                       : KRILL_COO,
                     on->shape.count, &on->arrays[FIRST_INDICES]);
}

krill_matrix new_matrix_of(const subject *on, int32_t format) {
    return matrix_in(on, format, on->new_count, &on->arrays[NEW_FIRST_INDICES]);
}

void make_room_for(krill_context *context, operation what, bool on_host, subject *on) {
    krill_array *room = &on->arrays[NEW_FIRST_INDICES];
    const int32_t type = room[2].type;
    const double zeros[2] = {0};
    check(krill_fill(context, WIDTH * on->shape.n, krill_array_of(zeros, type, 1),
                     on->arrays[Z_ARRAY]));
    for (int32_t a = 0; a < 3; a++) free_array(context, on_host, &room[a]);
    if (what < DO_CONVERT_TO_CSR || what > DO_MASKED_PRODUCT) return;
    const krill_matrix a = matrix_of(on);
    room[0] = new_array(context, on_host, KRILL_INT32, a.entries + a.rows + 1);
    krill_matrix made = new_matrix_of(on, what == DO_CONVERT_TO_BSR ? KRILL_BSR : KRILL_CSR);
    made.entries = a.entries;
    if (what == DO_CONVERT_TO_BSR) check(krill_convert_count(context, &a, &made));
    if (what == DO_SQUARE) check(krill_sparse_product_count(context, &a, &a, &made));
    on->new_count = made.entries;
    room[1] = new_array(context, on_host, KRILL_INT32, made.entries);
    room[2] = new_array(context, on_host, type, made.entries * made.block * made.block);
}

void take_answer(krill_context *context, const subject *on, answer *found) {
    *found = (answer){{{0}}};
    for (int32_t a = 0; a < 2; a++) {
        const krill_array from = on->arrays[a == 0 ? Z_ARRAY : NEW_VALUES];
        const int64_t count = from.extent[0] < SAMPLE ? from.extent[0] : SAMPLE;
        const krill_array copy = new_array(context, true, from.type, count);
        check(krill_copy(context, count, from, copy));
        for (int64_t i = 0, step = parts_of(from.type); i < count; i++)
            found->samples[a][i] = is_single(from.type) ? ((const float *)copy.data)[i * step]
                                                        : ((const double *)copy.data)[i * step];
        free(copy.data);
    }
}
