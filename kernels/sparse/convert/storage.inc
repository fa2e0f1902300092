/* The body of storage.h. */
#include "kernels/sparse/convert/storage.h"
#include "kernels/sparse/graph/halo_shared.h"

typedef struct location {
    int64_t row, column; /* the row is negative for a value that belongs nowhere */
    bool is_listed;      /* whether the column is of the caller's arrays that may be global */
    bool has_image;      /* if the matrix is mirrored, and unless `stored` decides */
} location;

KRILL_BODY location located(int64_t row, int64_t column, bool is_listed, bool has_image) {
    const location made = {row, column, is_listed, has_image};
    return made;
}

/* What a thread carries from one value to the next. A GPU's has no row that is near. */
typedef struct locator {
    int64_t row;
    krill_maxima *maxima;
} locator;

KRILL_BODY location locate_in_rows(const krill_locate_args *args, int32_t pair, int64_t rows,
                                   int64_t k, locator *last) {
    const krill_csr starts = {rows, 0, 0, args->first[pair], args->second[pair]};
    const bool is_later = !KRILL_ON_GPU && index_at(starts.row_start, last->row) <= k;
    last->row = is_later ? row_of_entry(&starts, last->row, k) : search_for_row(&starts, k);
    return located(last->row, index_at(starts.columns, k), true, true);
}

KRILL_BODY location locate_in_padded_rows(const krill_locate_args *args, int64_t t,
                                          krill_maxima *maxima) {
    const int64_t rows = args->shape.rows;
    const int64_t width = args->shape.count;
    const int64_t row = args->shape.row_major ? t / width : t % rows;
    const int64_t place = args->shape.row_major ? t % width : t / rows;
    if (place >= index_at(args->first[0], row)) return located(-1, 0, false, false);
    const int64_t column = index_at(args->second[0], t);
    if (column >= 0 && column < args->cols) return located(row, column, true, false);
    note_first(maxima, KRILL_FIRST_BAD_PLACE, row * width + place);
    return located(-1, 0, false, false);
}

/* For the k-th value, or block, after the diagonal. */
KRILL_BODY location locate_on_faces(const krill_locate_args *args, int64_t k) {
    const int64_t faces = args->shape.count;
    const int64_t outer = k - (args->shape.has_lower ? 2 : 1) * faces;
    if (outer >= 0)
        return located(index_at(args->first[1], outer), index_at(args->second[1], outer), true,
                       false);
    const int64_t face = k < faces ? k : k - faces;
    const int64_t owner = index_at(args->first[0], face);
    const int64_t neighbour = index_at(args->second[0], face);
    return k < faces ? located(owner, neighbour, false, true)
                     : located(neighbour, owner, false, false);
}

KRILL_BODY location locate_in_stencil(const krill_locate_args *args, int64_t t) {
    const krill_storage_shape *shape = &args->shape;
    const int64_t cell = t % shape->rows;
    const int64_t point = t / shape->rows;
    int64_t stride = 1, ghost = shape->rows;
    for (int32_t axis = 0; point > 0 && axis < 3; stride *= shape->box[axis++]) {
        const int64_t side = shape->rows / shape->box[axis];
        ghost += (point - 1) / 2 > axis ? 2 * side : (point - 1) % 2 * side;
        if ((point - 1) / 2 != axis) continue;
        const int64_t extent = shape->box[axis];
        const int64_t from = cell / stride % extent;
        const int64_t to = from + (point % 2 == 1 ? -1 : 1);
        const bool leaves = to < 0 || to == extent;
        if (leaves && args->renumbers)
            return located(cell, ghost + cell % stride + cell / stride / extent * stride, false,
                           false);
        if (leaves && !shape->periodic[axis]) return located(-1, 0, false, false);
        return located(cell, cell + ((to + extent) % extent - from) * stride, false, false);
    }
    return located(cell, cell, false, false);
}

/* Of the k-th block, in rows and columns of blocks. */
KRILL_BODY location locate_block(const krill_locate_args *args, int64_t k, locator *last) {
    const krill_storage_shape *shape = &args->shape;
    const int64_t rows = shape->block > 1 ? shape->rows / shape->block : shape->rows;
    if (shape->form == KRILL_AS_BLOCKS) return locate_in_rows(args, 0, rows, k, last);
    if (shape->form == KRILL_AS_PADDED_ROWS) return locate_in_padded_rows(args, k, last->maxima);
    if (shape->form == KRILL_AS_STENCIL) return locate_in_stencil(args, k);
    if (shape->form == KRILL_AS_COORDINATES)
        return located(index_at(args->first[0], k) -
                           (args->has_global_columns ? args->numbering.first : 0),
                       index_at(args->second[0], k), true, false);
    if (k < rows) return located(k, k, false, false);
    if (shape->form == KRILL_AS_FACES) return locate_on_faces(args, k - rows);
    return k - rows < shape->count ? locate_in_rows(args, 0, rows, k - rows, last)
                                   : locate_in_rows(args, 1, rows, k - rows - shape->count, last);
}

KRILL_BODY location locate_value(const krill_locate_args *args, int64_t t, locator *last) {
    const int64_t block = args->shape.block;
    location where = locate_block(args, block > 1 ? t / (block * block) : t, last);
    if (block == 1) return where;
    const int64_t slow = t / block % block;
    const int64_t fast = t % block;
    where.row = where.row * block + (args->shape.row_major ? slow : fast);
    where.column = where.column * block + (args->shape.row_major ? fast : slow);
    return where;
}

KRILL_BODY void set_location(const krill_locate_args *args, int64_t at, int64_t row, int64_t column,
                             int64_t source) {
    const bool belongs = row >= 0 && column >= 0;
    set_index(args->row_of, at, belongs ? row : args->nowhere);
    set_index(args->columns, at, belongs ? column : smaller(args->nowhere, 0));
    set_index(args->source, at, source);
}

/* -1 for a ghost, unless that `may_be`. */
KRILL_BODY int64_t numbered(const krill_locate_args *args, int64_t local, bool may_be) {
    if (local >= args->shape.rows && !may_be) return -1;
    return args->renumbers ? global_number(&args->numbering, local) : local;
}

KRILL_BODY void locate_after(const krill_locate_args *args, int64_t t, locator *last) {
    krill_maxima *maxima = last->maxima;
    const krill_storage_shape *shape = &args->shape;
    if (shape->form == KRILL_AS_PADDED_ROWS && t < shape->rows &&
        (index_at(args->first[0], t) < 0 || index_at(args->first[0], t) > shape->count))
        note_first(maxima, KRILL_FIRST_BAD_COUNT, t);
    if (t >= args->values) return;
    const location where = locate_value(args, t, last);
    const bool is_global = where.is_listed && args->has_global_columns;
    set_location(args, t, numbered(args, where.row, false),
                 is_global ? where.column : numbered(args, where.column, true), t);
    if (!args->mirrored) return;

    const bool is_of_ghost = !is_global && where.column >= shape->rows;
    const int64_t row = where.row + (is_global ? args->numbering.first : 0);
    const int64_t above =
        where.row < 0 || is_of_ghost ? 0 : where.column / shape->block - row / shape->block;
    if (args->stored == (above > 0 ? KRILL_STORED_LOWER : KRILL_STORED_UPPER) && above != 0)
        note_first(maxima, KRILL_FIRST_ROW_ACROSS, where.row);
    const bool has_image = args->stored == KRILL_STORED_FULL ? where.has_image : above != 0;
    const int64_t image_row = is_global ? where.column : numbered(args, where.column, false);
    set_location(args, args->values + t, has_image ? image_row : -1,
                 numbered(args, where.row, true), args->image_source + t);
}

KRILL_BODY void locate_at(const krill_locate_args *args, int64_t t, krill_maxima *maxima) {
    locator first = {0, maxima};
    locate_after(args, t, &first);
}
