/* The products of a window of packed rows. Rows are in the inner loops, where they can be
 * vectorized, and each still adds its own terms in order. */
#include "kernels/sparse/prepared/packed_rows_cpu.h"
#include "kernels/sparse/prepared/row_codes_cpu.h"
#include "kernels/sparse/prepared/slices.h"

KRILL_BODY void fetch_slice(const scalar *values, int64_t first) {
#pragma GCC unroll 8
    for (int64_t i = 0; i < KRILL_SLICE; i += SCALARS_IN_A_LINE)
        fetch_early(values, first + i, sizeof *values);
}

/* A core of Intel's reads faster from several pages at once, so each line of a slice asks for one
 * of the next few pages in turn. One of AMD's reads faster in order. */
KRILL_BODY void fetch_later_line(const scalar *values, int64_t k) {
    enum {
        LINES_AHEAD = 8,
        PAGES = 4,
        IN_A_PAGE = 4096 / (KRILL_SLICE * sizeof(scalar)),
        BLOCK = PAGES * IN_A_PAGE
    };
    const uint64_t line = (uint64_t)k / KRILL_SLICE;
    const uint64_t later =
        line - line % BLOCK + BLOCK + line % PAGES * IN_A_PAGE + line % BLOCK / PAGES;
    fetch_slice(values, (int64_t)(runs_on_amd() ? line + LINES_AHEAD : later) * KRILL_SLICE);
}

KRILL_BODY void dia_window(const krill_packed *matrix, const scalar *restrict x, scalar *restrict y,
                           int64_t begin, int64_t count) {
    const scalar *values = (const scalar *)matrix->values + begin;
    x += begin;
#pragma omp simd
    for (int64_t i = 0; i < count; i++) y[i] = times(values[i], x[i]);
    for (int32_t d = 1; d < matrix->width; d++) {
        values += matrix->pitch;
        const int64_t offset = matrix->offsets[d];
        const int64_t with_above = smaller(count, matrix->rows - begin - offset);
#pragma omp simd
        for (int64_t i = 0; i < with_above; i++) y[i] = plus(y[i], times(values[i], x[i + offset]));
#pragma omp simd
        for (int64_t i = larger(0, offset - begin); i < count; i++)
            y[i] = plus(y[i], times(conjugate(values[i - offset]), x[i - offset]));
    }
}

/* A processor does not follow so many streams by itself. */
KRILL_BODY void fetch_later_rows(const scalar *stream) {
    enum { AHEAD = 8 * SCALARS_IN_A_LINE };
    fetch_early(stream, AHEAD, sizeof *stream);
    fetch_early(stream, AHEAD + SCALARS_IN_A_LINE, sizeof *stream);
}

/* Away from the first and last rows, a few rows at a time take all diagonals, in registers. */
KRILL_BODY void inner_dia_window(const krill_packed *matrix, const scalar *restrict x,
                                 scalar *restrict y, int64_t begin) {
    enum { ROWS = 2 * SCALARS_IN_A_LINE };
    const scalar *furthest = x + matrix->offsets[matrix->width - 1];
    for (int64_t row = begin; row < begin + KRILL_WINDOW; row += ROWS, y += ROWS) {
        const scalar *values = (const scalar *)matrix->values + row;
        scalar sum[ROWS];
        fetch_later_rows(values);
        fetch_later_rows(furthest + row);
        fetch_later_rows(y);
#pragma GCC unroll 32
        for (int64_t i = 0; i < ROWS; i++) sum[i] = times(values[i], x[row + i]);
        for (int32_t d = 1; d < matrix->width; d++) {
            values += matrix->pitch;
            const int64_t offset = matrix->offsets[d];
            const scalar *above = x + row + offset;
            const scalar *below = x + row - offset;
            const scalar *transposed = values - offset;
            fetch_later_rows(values);
#pragma GCC unroll 32
            for (int64_t i = 0; i < ROWS; i++)
                sum[i] = plus(plus(sum[i], times(values[i], above[i])),
                              times(conjugate(transposed[i]), below[i]));
        }
#pragma GCC unroll 32
        for (int64_t i = 0; i < ROWS; i++) y[i] = sum[i];
    }
}

KRILL_BODY scalar sell_sum(const krill_packed *matrix, const scalar *x, int64_t slot) {
    const slot_span span = span_of_slot(matrix, slot);
    const scalar *values = matrix->values;
    scalar sum = zero();
    for (int64_t j = 0, k = span.first; j < span.length; j++, k += KRILL_SLICE)
        sum = plus(sum, times(values[k], x[sell_column(matrix, k)]));
    return sum;
}

/* A slice's sums stay in registers, as so many packs. Compilers gather slowly unless told how. */
enum { PACK_BYTES = 32, IN_A_PACK = PACK_BYTES / sizeof(scalar), PACKS = KRILL_SLICE / IN_A_PACK };
typedef real pack __attribute__((vector_size(PACK_BYTES), aligned(sizeof(real)), may_alias));

/* Part i of each number of `a`, and then part j of the same number of `b`. */
#if KRILL_REAL_BITS == 32
#define PAIRS(a, i, b, j)                                                                          \
    ((pack){(a)[i], (b)[j], (a)[2 + (i)], (b)[2 + (j)], (a)[4 + (i)], (b)[4 + (j)], (a)[6 + (i)],  \
            (b)[6 + (j)]})
#else
#define PAIRS(a, i, b, j) ((pack){(a)[i], (b)[j], (a)[2 + (i)], (b)[2 + (j)]})
#endif

/* It rounds as `times` does. */
KRILL_BODY void add_pack(pack *sum, const scalar *values, const pack *factors) {
    const pack a = *(const pack *)values, x = *factors;
    if (!IS_COMPLEX) {
        *sum += a * x;
        return;
    }
    const pack straight = PAIRS(a, 0, a, 0) * x, crossed = PAIRS(a, 1, a, 1) * PAIRS(x, 1, x, 0);
    const pack differences = straight - crossed, sums = straight + crossed;
    *sum += PAIRS(differences, 0, sums, 1);
}

/* A complex number moves as one word, or as two. */
#if IS_COMPLEX
typedef double word __attribute__((aligned(sizeof(real)), may_alias));
#else
typedef real word;
#endif
typedef word word_pack __attribute__((vector_size(PACK_BYTES)));
enum { WORDS = sizeof(word_pack) / sizeof(word) / IN_A_PACK };

KRILL_BODY void gather_pack(pack *factors, const scalar *x, const uint16_t *low) {
    /* Loads are scarcer than shifts. */
    const uint32_t first = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 16 : 0;
    word_pack words = {0};
#pragma GCC unroll 8
    for (int32_t i = 0; i < IN_A_PACK; i += 2) {
        uint32_t two = 0;
        __builtin_memcpy(&two, low + i, sizeof two);
#pragma GCC unroll 2
        for (int32_t w = 0; w < WORDS; w++) {
            words[i * WORDS + w] = ((const word *)(x + (uint16_t)(two >> first)))[w];
            words[(i + 1) * WORDS + w] = ((const word *)(x + (uint16_t)(two >> (16 - first))))[w];
        }
    }
    *factors = (pack)words;
}

KRILL_BODY void sell_slice(const krill_packed *matrix, const scalar *restrict x, scalar *restrict y,
                           int64_t begin) {
    enum { AHEAD = 16 * KRILL_SLICE };
    const slot_span span = span_of_slot(matrix, begin);
    const scalar *values = matrix->values;
    pack sums[PACKS];
#pragma GCC unroll 32
    for (int32_t p = 0; p < PACKS; p++) sums[p] = (pack){0};
    for (int64_t j = 0, k = span.first; j < span.length; j++, k += KRILL_SLICE) {
        const int32_t base = matrix->bases[(uint64_t)k / KRILL_SLICE];
        const uint16_t *low = matrix->low + k;
        fetch_early(low, AHEAD, sizeof *low);
        fetch_later_line(values, k);
        if (__builtin_expect(base == KRILL_WIDE_LINE, 0)) {
            scalar factors[KRILL_SLICE];
            for (int64_t i = 0; i < KRILL_SLICE; i++)
                factors[i] = x[column_origin(matrix, base, k + i) + low[i]];
#pragma GCC unroll 32
            for (int64_t p = 0; p < PACKS; p++)
                add_pack(&sums[p], values + k + p * IN_A_PACK, (const pack *)factors + p);
            continue;
        }
        /* This hides where it came from, or the base would be added to each column in turn. */
        const scalar *from = __builtin_assume_aligned(x + base, sizeof(real));
#pragma GCC unroll 32
        for (int64_t p = 0; p < PACKS; p++) {
            pack factors = {0};
            gather_pack(&factors, from, low + p * IN_A_PACK);
            add_pack(&sums[p], values + k + p * IN_A_PACK, &factors);
        }
    }
    scalar results[KRILL_SLICE];
#pragma GCC unroll 32
    for (int64_t p = 0; p < PACKS; p++) *(pack *)(results + p * IN_A_PACK) = sums[p];
#pragma GCC unroll 8
    for (int64_t lane = 0; lane < KRILL_SLICE; lane++)
        y[matrix->row_code[begin + lane]] = results[lane];
}

/* A function of its own, since it needs every register. */
__attribute__((noinline)) KRILL_CPU_WIDE static void sell_window(const krill_packed *shared,
                                                                 const scalar *restrict x,
                                                                 scalar *restrict y, int64_t slot,
                                                                 int64_t end) {
    const krill_packed matrix = *shared;
    for (; slot + KRILL_SLICE <= end; slot += KRILL_SLICE) sell_slice(&matrix, x, y, slot);
    for (; slot < end; slot++) y[matrix.row_code[slot]] = sell_sum(&matrix, x, slot);
}

KRILL_BODY scalar ell_row(const krill_packed *matrix, const scalar *x, int64_t row) {
    const slot_span span = span_of_slot(matrix, row);
    const int32_t *shape = shape_of_row(matrix, row);
    const scalar *values = (const scalar *)matrix->values + span.first;
    scalar sum = zero();
    for (int64_t j = 0; j < span.length; j++)
        sum = plus(sum, times(values[j * KRILL_SLICE], x[row + shape[j]]));
    return sum;
}

/* Multiplies a whole slice as if each row had this shape, so that neighbouring rows read
 * neighbouring elements of x. Returns false if that would leave x. */
KRILL_BODY bool slice_of_shape(const krill_packed *matrix, const int32_t *shape,
                               const scalar *restrict x, scalar *restrict y, int64_t begin) {
    const slot_span span = span_of_slot(matrix, begin);
    const scalar *values = (const scalar *)matrix->values + span.first;
    pack sums[PACKS];
#pragma GCC unroll 32
    for (int32_t p = 0; p < PACKS; p++) sums[p] = (pack){0};
    for (int64_t j = 0; j < span.length; j++, values += KRILL_SLICE) {
        const int64_t first = begin + shape[j];
        if (first < 0 || first + KRILL_SLICE > matrix->rows) return false;
        fetch_later_line(matrix->values, span.first + j * KRILL_SLICE);
#pragma GCC unroll 32
        for (int64_t p = 0; p < PACKS; p++)
            add_pack(&sums[p], values + p * IN_A_PACK, (const pack *)(x + first) + p);
    }
#pragma GCC unroll 32
    for (int64_t p = 0; p < PACKS; p++) *(pack *)(y + p * IN_A_PACK) = sums[p];
    return true;
}

/* The rows that differ from the usual shape, as those on a boundary do, are then done again. */
KRILL_BODY void ell_slice(const krill_packed *matrix, const scalar *x, scalar *y, int64_t begin,
                          int64_t lanes) {
    const uint8_t *codes = matrix->row_code + begin;
    const int64_t usual = lanes == KRILL_SLICE ? usual_lane(codes) : 0;
    if (lanes < KRILL_SLICE || codes[usual] != codes[usual + 1] ||
        !slice_of_shape(matrix, shape_of_row(matrix, begin + usual), x, y, begin)) {
        for (int64_t i = 0; i < lanes; i++) y[i] = ell_row(matrix, x, begin + i);
        return;
    }
    for (int64_t first = 0; first < KRILL_SLICE; first += 8) {
        if (all_eight_are(codes + first, codes[usual])) continue;
        for (int64_t i = first; i < first + 8; i++)
            if (codes[i] != codes[usual]) y[i] = ell_row(matrix, x, begin + i);
    }
}

KRILL_CPU_WIDE static int64_t any_window(const krill_packed *shared, const scalar *restrict x,
                                         scalar *restrict y, int64_t begin) {
    const krill_packed matrix = *shared;
    const int64_t count = smaller(KRILL_WINDOW, matrix.rows - begin);
    if (matrix.layout == KRILL_PATTERN_ELL) {
        for (int64_t i = 0; i < count; i += KRILL_SLICE)
            ell_slice(&matrix, x, y + i, begin + i, smaller(KRILL_SLICE, count - i));
    } else if (matrix.layout == KRILL_SYMMETRIC_DIA) {
        const int64_t reach = matrix.offsets[matrix.width - 1];
        if (begin >= reach && begin + KRILL_WINDOW + reach <= matrix.rows)
            inner_dia_window(&matrix, x, y, begin);
        else
            dia_window(&matrix, x, y, begin, count);
    } else {
        sell_window(shared, x, y, begin, begin + count);
    }
    return count;
}

/* Clones cannot be hidden from the users of a shared library, so they stay static. */
int64_t product_window(const krill_packed *matrix, const scalar *x, scalar *y, int64_t begin) {
    return any_window(matrix, x, y, begin);
}

int64_t reach_of_piece(const krill_packed *matrix, const krill_piece *piece) {
    if (matrix->layout != KRILL_SELL) return 0;
    int64_t reach = 0;
    const int64_t middle = piece->begin + KRILL_WINDOW / 2; /* where rows are little padded */
    const int64_t end = smaller(piece->end, middle + KRILL_SLICE);
    for (int64_t slot = middle - KRILL_SLICE; slot + KRILL_SLICE <= end; slot += KRILL_SLICE) {
        const slot_span span = span_of_slot(matrix, slot);
        const int64_t last_line = span.first + (int64_t)(span.length - 1) * KRILL_SLICE;
        for (int64_t i = 0; i < KRILL_SLICE && span.length > 0; i++)
            reach = larger(reach,
                           sell_column(matrix, last_line + i) - row_of_sell_slot(matrix, slot + i));
    }
    return reach;
}
