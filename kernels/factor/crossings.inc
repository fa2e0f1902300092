/* The bodies of crossings.h. */
#include "kernels/factor/crossings.h"
#include "kernels/factor/labelled.inc"

enum { VELOCITIES = 1U << 1U, PRESSURES = 1U << 2U };

KRILL_BODY void find_cells_at(const krill_find_cells_args *args, int64_t row,
                              krill_maxima *maxima) {
    const krill_labelled *matrix = &args->matrix;
    const row_span span = span_of(&matrix->pattern, row);
    int64_t *cells = args->cells + 2 * row;
    int32_t count = 0;
    cells[0] = cells[1] = -1;
    if (!is_among(matrix, row, VELOCITIES)) return;
    for (int64_t k = span.begin; count <= 2 && k < span.begin + span.length; k++)
        if (is_nonzero_in(matrix, k, PRESSURES) && count++ < 2)
            cells[count - 1] = args->pressure_number[narrow_column(&matrix->pattern, k)];
    note_largest(maxima, 0, count > 2);
}

/* How the face of entry k lies to one with the cells `own`: which of those it has too, or -1, and
 * its other cell, or for one that has neither, both of its own. */
typedef struct neighbour_face {
    int32_t shared;
    int64_t cell, second_cell;
} neighbour_face;

KRILL_BODY neighbour_face face_beside(const krill_flag_crossing_faces_args *args,
                                      const int64_t *own, int64_t k) {
    const int32_t column = narrow_column(&args->matrix.pattern, k);
    neighbour_face face = {-1, -1, -1};
    if (!is_among(&args->matrix, column, VELOCITIES)) return face;
    const int64_t *cells = args->cells + 2 * (int64_t)column;
    face.cell = cells[0];
    face.second_cell = cells[1];
    for (int32_t side = 0; side < 2; side++)
        if (own[side] >= 0 && (own[side] == cells[0] || own[side] == cells[1])) {
            face.shared = side;
            face.cell = own[side] == cells[0] ? cells[1] : cells[0];
        }
    return face;
}

/* A face that shares no cell with this one, but is coupled to it, is parallel and lies beside it.
 * One that shares a cell is the opposite face, unless it leads to a cell of such a neighbour, or is
 * one of two on the boundary, along both cells. */
KRILL_BODY void flag_crossing_faces_at(const krill_flag_crossing_faces_args *args, int64_t row,
                                       krill_maxima *maxima) {
    enum { MOST_CELLS = 16 };
    const row_span span = span_of(&args->matrix.pattern, row);
    const int64_t *own = args->cells + 2 * row, end = span.begin + span.length;
    int64_t beside[MOST_CELLS];
    int32_t count = 0;
    uint32_t on_boundary = 0;
    for (int64_t k = span.begin; own[0] >= 0 && k < end; k++) {
        if (narrow_column(&args->matrix.pattern, k) == row) continue;
        const neighbour_face face = face_beside(args, own, k);
        if (face.shared >= 0 && face.cell < 0) on_boundary |= 1U << (uint32_t)face.shared;
        if (face.shared >= 0 || face.cell < 0 || count == MOST_CELLS) continue;
        beside[count++] = face.cell;
        beside[count++] = face.second_cell;
    }
    for (int64_t k = span.begin; k < end; k++) {
        bool crosses = false;
        if (count > 0 && narrow_column(&args->matrix.pattern, k) != row) {
            const neighbour_face face = face_beside(args, own, k);
            for (int32_t c = 0; c < count; c++) crosses = crosses || beside[c] == face.cell;
            crosses = face.shared >= 0 && (face.cell < 0 ? on_boundary == 3 : crosses);
        }
        args->is_crossing[k] = crosses;
        note_largest(maxima, 0, crosses);
    }
}

KRILL_BODY void direct_by_range_at(const krill_direct_by_range_args *args, int64_t i) {
    args->direction[args->row_of[i]] = (int32_t)(i / args->range);
}

KRILL_BODY void flag_crossing_ranges_at(const krill_flag_crossing_ranges_args *args, int64_t row) {
    const krill_labelled *matrix = &args->matrix;
    args->marks[row] = 0;
    if (row == matrix->pattern.rows || !is_among(matrix, row, VELOCITIES)) return;
    const row_span span = span_of(&matrix->pattern, row);
    scalar sum = zero();
    double size = 0;
    for (int64_t k = span.begin; k < span.begin + span.length; k++) {
        const int32_t column = narrow_column(&matrix->pattern, k);
        const bool crosses =
            is_among(matrix, column, VELOCITIES) && args->direction[column] != args->direction[row];
        args->is_crossing[k] = crosses;
        if (!crosses) continue;
        sum = plus(sum, ((const scalar *)matrix->values)[k]);
        size += magnitude(((const scalar *)matrix->values)[k]);
    }
    args->marks[row] = magnitude(sum) < 1e-4 * size;
}
