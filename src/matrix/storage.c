#include "src/matrix/storage.h"

#include "src/matrix/inspect.h"
#include "src/runtime/array.h"
#include "src/runtime/error.h"
#include "src/runtime/indices.h"
#include "src/runtime/strided.h"

#include <inttypes.h>

static krill_status checked_product(int64_t a, int64_t b, const char *name, int64_t *product) {
    if (__builtin_mul_overflow(a, b, product)) *product = INT64_MAX;
    return krill_check_size(*product, name);
}

krill_status krill_count_stored_rows(const krill_storage *storage, int64_t *rows) {
    const int64_t block = storage->shape.block;
    if (block < 1)
        return KRILL_FAIL(KRILL_ERROR_SIZE, "the block size is %" PRId64 "; it must be 1 or more",
                          block);
    KRILL_TRY(krill_check_size(storage->shape.rows, "the number of rows"));
    KRILL_TRY(checked_product(storage->shape.rows, block, "the number of rows", rows));
    return krill_check_dimensions(*rows, *rows);
}

static krill_status add_part(const krill_storage *storage, const char *name, int64_t blocks,
                             krill_parts *parts) {
    const int64_t block = storage->shape.block;
    parts->name[parts->count] = name;
    return checked_product(blocks, block * block, "the number of values",
                           &parts->length[parts->count++]);
}

/* Each of the next few checks and stages one form's indices, and describes its values. */

static krill_status take_rows(krill_context *context, const krill_storage *storage, int32_t pair,
                              int32_t first_start, krill_locate_args *args, int64_t *blocks) {
    const int64_t block = storage->shape.block;
    krill_csr pattern;
    krill_row_facts facts;
    const krill_status status = krill_take_csr_from(
        context, storage->shape.rows, args->cols / block, &storage->first[pair], first_start,
        &storage->second[pair], context->options.base, &pattern, &facts);
    if (status == KRILL_ERROR_INDEX && block > 1)
        return KRILL_FAIL(status, "block %s", krill_message());
    args->first[pair] = pattern.row_start;
    args->second[pair] = pattern.columns;
    *blocks = pattern.entries;
    return status;
}

static krill_status take_blocks(krill_context *context, const krill_storage *storage,
                                krill_locate_args *args, krill_parts *parts) {
    int64_t blocks = 0;
    KRILL_TRY(take_rows(context, storage, 0, context->options.base, args, &blocks));
    return add_part(storage, "the array of values", blocks, parts);
}

/* Codes that hold their blocks so often count the starts from 0 and the columns from 1. */
static krill_status take_triangle(krill_context *context, const krill_storage *storage,
                                  int32_t pair, krill_locate_args *args, krill_parts *parts) {
    const char *name = pair == 0 ? "upper" : "lower";
    int64_t first_start = 0, blocks = 0;
    krill_status status = krill_check_indices(&storage->first[pair], storage->shape.rows + 1,
                                              "the array of row starts");
    if (status == KRILL_SUCCESS)
        status = krill_fetch_integers(context, 1, &storage->first[pair], &first_start);
    if (status == KRILL_SUCCESS)
        status = take_rows(context, storage, pair, first_start == 0 ? 0 : context->options.base,
                           args, &blocks);
    if (status != KRILL_SUCCESS)
        return KRILL_FAIL(status, "in the %s part: %s", name, krill_message());
    if (pair == 0) args->shape.count = blocks;
    return add_part(storage, name, blocks, parts);
}

static krill_status take_split_blocks(krill_context *context, const krill_storage *storage,
                                      krill_locate_args *args, krill_parts *parts) {
    KRILL_TRY(add_part(storage, "diagonal", storage->shape.rows, parts));
    KRILL_TRY(take_triangle(context, storage, 0, args, parts));
    return storage->shape.has_lower ? take_triangle(context, storage, 1, args, parts)
                                    : KRILL_SUCCESS;
}

static krill_status take_coordinates(krill_context *context, const krill_storage *storage,
                                     krill_locate_args *args, krill_parts *parts) {
    KRILL_TRY(
        krill_take_coordinates(context, args->has_global_columns ? args->cols : storage->shape.rows,
                               args->cols, storage->shape.count, storage->first, storage->second,
                               context->options.base, args->first, args->second));
    return add_part(storage, "the array of values", storage->shape.count, parts);
}

/* With local numbers either cell of an inner face may be a ghost. */
static krill_status take_cells(krill_context *context, const krill_storage *storage, int32_t pair,
                               int64_t count, krill_locate_args *args) {
    static const char *const names[2][3] = {{"the number of faces", "owner", "neighbour"},
                                            {"the number of outer faces",
                                             "the array of the outer faces' cells",
                                             "the array of remote cells"}};
    const int64_t cells = storage->shape.rows, all = args->cols / storage->shape.block;
    const int64_t local = args->has_global_columns ? cells : all;
    KRILL_TRY(krill_check_size(count, names[pair][0]));
    KRILL_TRY(krill_check_indices(&storage->first[pair], count, names[pair][1]));
    KRILL_TRY(krill_check_indices(&storage->second[pair], count, names[pair][2]));
    const krill_status status = krill_take_coordinates(
        context, pair == 0 ? local : cells, pair == 0 ? local : all, count, &storage->first[pair],
        &storage->second[pair], context->options.base, &args->first[pair], &args->second[pair]);
    if (status != KRILL_ERROR_INDEX) return status;
    return KRILL_FAIL(status, "%s is no cell: %s",
                      pair == 0 ? "a face's owner or neighbour" : "one side of an outer face",
                      krill_message());
}

static krill_status take_faces(krill_context *context, const krill_storage *storage,
                               krill_locate_args *args, krill_parts *parts) {
    const krill_storage_shape *shape = &storage->shape;
    KRILL_TRY(take_cells(context, storage, 0, shape->count, args));
    KRILL_TRY(add_part(storage, "diagonal", shape->rows, parts));
    KRILL_TRY(add_part(storage, "upper", shape->count, parts));
    if (shape->has_lower) KRILL_TRY(add_part(storage, "lower", shape->count, parts));
    if (parts->count == storage->parts) return KRILL_SUCCESS;
    KRILL_TRY(take_cells(context, storage, 1, shape->outer_faces, args));
    return add_part(storage, "outer", shape->outer_faces, parts);
}

static krill_status take_padded_rows(krill_context *context, const krill_storage *storage,
                                     krill_locate_args *args, krill_parts *parts) {
    const int64_t rows = storage->shape.rows;
    KRILL_TRY(krill_check_size(storage->shape.count, "the width"));
    int64_t places = 0;
    KRILL_TRY(checked_product(rows, storage->shape.count, "the number of places", &places));
    KRILL_TRY(add_part(storage, "the array of values", places, parts));
    KRILL_TRY(krill_check_indices(storage->first, rows, "the array of counts"));
    KRILL_TRY(krill_check_indices(storage->second, places, "the array of columns"));
    KRILL_TRY(krill_stage_indices(context, storage->first, rows, 0, args->first));
    return krill_stage_indices(context, storage->second, places, context->options.base,
                               args->second);
}

static krill_parts stencil_parts(const krill_storage *storage) {
    krill_parts parts = {storage->parts,
                         {0},
                         {"the centre coefficient", "the coefficient at x - 1",
                          "the coefficient at x + 1", "the coefficient at y - 1",
                          "the coefficient at y + 1", "the coefficient at z - 1",
                          "the coefficient at z + 1"},
                         storage->negated};
    for (int32_t p = 0; p < parts.count; p++) parts.length[p] = storage->shape.rows;
    return parts;
}

krill_status krill_judge_storage(krill_context *context, const krill_locate_args *args) {
    const krill_storage_shape *shape = &args->shape;
    const int32_t base = context->options.base;
    krill_maxima found;
    KRILL_TRY(krill_fetch(context, &found, args->maxima, sizeof found));

    int64_t value = 0;
    int64_t row = krill_first_noted(found.slot[KRILL_FIRST_BAD_COUNT]);
    if (row >= 0) {
        KRILL_TRY(krill_fetch_index(context, args->first[0], row, &value));
        return KRILL_FAIL(KRILL_ERROR_INDEX,
                          "row %" PRId64 " has a count of %" PRId64 ", outside 0 to %" PRId64,
                          row + base, value, shape->count);
    }
    const int64_t place = krill_first_noted(found.slot[KRILL_FIRST_BAD_PLACE]);
    if (place >= 0) {
        row = place / shape->count;
        KRILL_TRY(krill_fetch_index(
            context, args->second[0],
            shape->row_major ? place : place % shape->count * shape->rows + row, &value));
        return KRILL_FAIL(KRILL_ERROR_INDEX,
                          "row %" PRId64 " has column %" PRId64 ", outside %" PRId32 " to %" PRId64,
                          row + base, value, base, args->cols - 1 + base);
    }
    row = krill_first_noted(found.slot[KRILL_FIRST_ROW_ACROSS]);
    const bool upper = args->stored == KRILL_STORED_UPPER;
    if (row < 0) return KRILL_SUCCESS;
    return KRILL_FAIL(KRILL_ERROR_INDEX,
                      "row %" PRId64 " has an entry %s the diagonal, but stored=%s", row + base,
                      upper ? "below" : "above", upper ? "upper" : "lower");
}

static krill_status take_form(krill_context *context, const krill_storage *storage,
                              krill_locate_args *args, krill_parts *parts) {
    const krill_storage_form form = storage->shape.form;
    if (form == KRILL_AS_BLOCKS) return take_blocks(context, storage, args, parts);
    if (form == KRILL_AS_PADDED_ROWS) return take_padded_rows(context, storage, args, parts);
    if (form == KRILL_AS_COORDINATES) return take_coordinates(context, storage, args, parts);
    if (args->stored != KRILL_STORED_FULL)
        return KRILL_FAIL(
            KRILL_ERROR_OPTION,
            "the option stored does not apply to faces or stencils, or to split blocks");
    if (form == KRILL_AS_STENCIL) {
        *parts = stencil_parts(storage);
        return KRILL_SUCCESS;
    }
    args->mirrored = !storage->shape.has_lower;
    return (form == KRILL_AS_FACES ? take_faces : take_split_blocks)(context, storage, args, parts);
}

krill_status krill_take_storage(krill_context *context, const krill_storage *storage,
                                krill_locate_args *args, krill_parts *parts) {
    args->shape = storage->shape;
    args->stored = context->options.stored;
    args->mirrored = args->stored != KRILL_STORED_FULL;
    *parts = (krill_parts){.count = 0};
    KRILL_TRY(krill_count_stored_rows(storage, &args->shape.rows));
    KRILL_TRY(take_form(context, storage, args, parts));
    for (int32_t p = 0; p < parts->count; p++) {
        /* Now, so that a wrong size fails before it is used to allocate. */
        KRILL_TRY(krill_check_values(&storage->values[p], parts->length[p], parts->name[p]));
        args->values += parts->length[p];
    }
    const bool conjugates = args->mirrored && krill_is_complex(storage->values[0].type);
    args->image_source = conjugates ? args->values : 0;
    return KRILL_SUCCESS;
}

krill_status krill_assemble_storage(krill_context *context, const krill_storage *storage,
                                    int64_t ghosts, krill_assembly *assembly) {
    const krill_storage_shape *shape = &storage->shape;
    KRILL_TRY(krill_check_dimensions(shape->rows, storage->cols));
    if (shape->rows != storage->cols)
        return KRILL_FAIL(KRILL_ERROR_SIZE,
                          "the matrix is %" PRId64 " by %" PRId64
                          ", but a solver needs a square one",
                          shape->rows, storage->cols);
    int64_t rows = 0;
    KRILL_TRY(krill_count_stored_rows(storage, &rows));
    KRILL_TRY(krill_check_dimensions(rows, rows + ghosts));
    /* Plain CSR is usually in order already, and then needs no sort and no map. */
    if (krill_is_plain_csr(context, storage))
        return krill_assemble_csr(context, rows, rows + ghosts, storage->first, storage->second,
                                  context->options.base, assembly);

    krill_parts parts;
    krill_locate_args args = {.cols = rows + ghosts};
    KRILL_TRY(krill_take_storage(context, storage, &args, &parts));
    const bool may_stray = args.mirrored || ghosts > 0 || shape->form == KRILL_AS_PADDED_ROWS ||
                           shape->form == KRILL_AS_STENCIL;
    KRILL_TRY(
        krill_assemble_located(context, &args, may_stray ? krill_judge_storage : NULL, assembly));
    assembly->parts = parts;
    assembly->conjugates = args.image_source > 0;
    return KRILL_SUCCESS;
}
