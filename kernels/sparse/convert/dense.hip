#include "kernels/sparse/convert/dense.h"
#include "kernels/sparse/convert/marks_gpu.h"

namespace krill {

template <class scalar>
struct dense_bodies {
#include "kernels/sparse/convert/dense.inc"
};

namespace {

/* Past an edge a lane reads the nearest element instead, so that no load waits on a branch. */
template <class scalar>
__global__ void __launch_bounds__(BLOCK)
    mark_along_rows(int64_t words, krill_mark_nonzeros_args args) {
    using bodies = dense_bodies<scalar>;
    const krill_elements &matrix = args.matrix;
    mark_in_groups(args.nonzeros, words, [&](int64_t word, int32_t lane) {
        int64_t row = word / args.row_words;
        int64_t first = word % args.row_words * KRILL_MARK_BITS;
        uint32_t bits = 0;
        for (uint32_t j = 0; j < KRILL_MARK_BITS; j++) {
            const scalar value = *bodies::dense_element(&matrix, smaller(row, matrix.rows - 1),
                                                        smaller(first + lane, matrix.cols - 1));
            bits |= static_cast<uint32_t>(!bodies::is_zero(value) && first + lane < matrix.cols)
                    << j;
            first += KRILL_MARK_BITS;
            row += first >= matrix.cols;
            first = first >= matrix.cols ? 0 : first;
        }
        return bits;
    });
}

/* A column-major matrix is read down its columns, but its marks are written along its rows. So a
 * block takes a tile with a row for each lane, and a word for each group. */
constexpr int32_t TILE_WORDS = BLOCK / GROUP;

template <class scalar>
__global__ void __launch_bounds__(BLOCK)
    mark_down_columns(int64_t tiles, int64_t tiles_across, krill_mark_nonzeros_args args) {
    for (int64_t tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
        const int64_t row = tile / tiles_across * GROUP + thread_in_block() % GROUP;
        const int64_t word = tile % tiles_across * TILE_WORDS + thread_in_block() / GROUP;
        if (row < args.matrix.rows && word < args.row_words)
            dense_bodies<scalar>::mark_word(&args, row, word);
    }
}

template <class scalar>
void mark_nonzeros(krill_backend *backend, int64_t words, const krill_mark_nonzeros_args *args) {
    const int64_t across = divide_up(args->row_words, TILE_WORDS);
    const int64_t tiles = divide_up(args->matrix.rows, GROUP) * across;
    if (args->matrix.by_columns)
        launch(backend, mark_down_columns<scalar>, grid_over(tiles, 1), tiles, across, *args);
    else
        launch(backend, mark_along_rows<scalar>, grid_over(words), words, *args);
}

/* A group takes DEPTH of its width at a time. A byte for each ranks them all in one scan. */
constexpr uint32_t DEPTH = sizeof(uint64_t);

constexpr int32_t CHUNK = DEPTH * GROUP;

/* Writes the nonzeros among a row's CHUNK elements from column `first` on, each of which is
 * element(its offset). Returns the place after the last. */
template <class scalar, class Element>
KRILL_BODY int64_t stream_chunk(const krill_stream_rows_args &args, int64_t row, int64_t first,
                                int64_t place, Element element) {
    const int32_t lane = thread_in_block() % GROUP;
    scalar values[DEPTH];
    uint64_t own = 0;
    for (uint32_t j = 0; j < DEPTH; j++) {
        const int32_t offset = lane + static_cast<int32_t>(j) * GROUP;
        values[j] = element(offset);
        own |= static_cast<uint64_t>(!dense_bodies<scalar>::is_zero(values[j]) &&
                                     first + offset < args.matrix.cols)
               << 8 * j;
    }
    uint64_t before = 0;
    uint64_t total = own;
    for (int32_t distance = 1; distance < GROUP; distance *= 2) {
        const uint64_t other = from_lane(total, distance);
        before += (lane & distance) != 0 ? other : 0;
        total += other;
    }
    for (uint32_t j = 0; j < DEPTH; j++) {
        const int64_t at = place + static_cast<uint8_t>(before >> 8 * j);
        if (static_cast<uint8_t>(own >> 8 * j) != 0 &&
            place_entry(&args.to, at, row, first + lane + int64_t{j} * GROUP) && args.to.values)
            static_cast<scalar *>(args.to.values)[at] = values[j];
        place += static_cast<uint8_t>(total >> 8 * j);
    }
    return place;
}

/* Past an edge it is the nearest element. */
template <class scalar>
KRILL_BODY scalar element_near(const krill_elements &matrix, int64_t row, int64_t column) {
    return *dense_bodies<scalar>::dense_element(&matrix, smaller(row, matrix.rows - 1),
                                                smaller(column, matrix.cols - 1));
}

/* The rows of a block, one for each group. Their chunks fit shared memory. */
template <class scalar, bool BY_COLUMNS>
constexpr int32_t
    STREAMED_ROWS = (BY_COLUMNS && sizeof(scalar) <= sizeof(double) ? LARGE_BLOCK : BLOCK) / GROUP;

/* The block reads its rows down the columns, a chunk ahead, and turns them in shared memory. */
template <class scalar>
KRILL_BODY int64_t stream_turned_row(const krill_stream_rows_args &args, int64_t top,
                                     int64_t place) {
    constexpr int32_t ROWS = STREAMED_ROWS<scalar, true>;
    __shared__ scalar turned[ROWS][CHUNK + 1];
    const int32_t down = thread_in_block() % ROWS, across = thread_in_block() / ROWS;
    const int32_t own = thread_in_block() / GROUP;
    scalar ahead[DEPTH];
    const auto fetch = [&](int64_t first) {
        for (uint32_t j = 0; j < DEPTH; j++)
            ahead[j] =
                element_near<scalar>(args.matrix, top + down, first + across + int64_t{j} * GROUP);
    };
    fetch(0);
    for (int64_t first = 0; first < args.matrix.cols; first += CHUNK) {
        __syncthreads();
        for (uint32_t j = 0; j < DEPTH; j++) turned[down][across + j * GROUP] = ahead[j];
        fetch(first + CHUNK);
        __syncthreads();
        if (top + own < args.matrix.rows)
            place = stream_chunk<scalar>(args, top + own, first, place,
                                         [&](int32_t offset) { return turned[own][offset]; });
    }
    return place;
}

template <class scalar, bool BY_COLUMNS>
__global__ void KRILL_RESIDENT_BOUNDS((STREAMED_ROWS<scalar, BY_COLUMNS> * GROUP),
                                      (BY_COLUMNS ? 2 : 4))
    stream_rows_kernel(int64_t rows, krill_stream_rows_args args) {
    constexpr int64_t ROWS = STREAMED_ROWS<scalar, BY_COLUMNS>;
    if (!args.counts.data && !args.maxima->slot[KRILL_WRONG_GUESS]) return;
    krill_maxima maxima = {};
    for (int64_t top = blockIdx.x * ROWS; top < rows; top += gridDim.x * ROWS) {
        const int64_t row = top + thread_in_block() / GROUP;
        const int64_t begin =
            row == 0 || row >= rows ? 0 : smaller(index_at(args.starts, row), args.to.room);
        int64_t end = begin;
        if constexpr (BY_COLUMNS)
            end = stream_turned_row<scalar>(args, top, begin);
        else
            for (int64_t first = 0; row < rows && first < args.matrix.cols; first += CHUNK)
                end = stream_chunk<scalar>(args, row, first, end, [&](int32_t offset) {
                    return element_near<scalar>(args.matrix, row, first + offset);
                });
        if (!args.counts.data || row >= rows || thread_in_block() % GROUP != 0) continue;
        set_index(args.counts, row, end - begin);
        note_largest(&maxima, KRILL_WRONG_GUESS, end != index_at(args.starts, row + 1));
    }
    report(args.maxima, maxima);
}

template <class scalar>
void stream_rows(krill_backend *backend, int64_t rows, const krill_stream_rows_args *args) {
    const bool by_columns = args->matrix.by_columns;
    const int32_t each = by_columns ? STREAMED_ROWS<scalar, true> : STREAMED_ROWS<scalar, false>;
    launch(backend,
           by_columns ? stream_rows_kernel<scalar, true> : stream_rows_kernel<scalar, false>,
           grid{divide_up(rows, each), each * GROUP}, rows, *args);
}

} // namespace

void fill_tables(krill_dense_kernels *tables) {
    for_each_type(tables, [](auto value, auto &table) {
        using bodies = dense_bodies<decltype(value)>;
        table.mark_nonzeros = mark_nonzeros<decltype(value)>;
        table.gather_nonzeros = each<bodies::gather_nonzeros_at>;
        table.stream_rows = stream_rows<decltype(value)>;
        table.copy_elements = each<bodies::copy_elements_at>;
        table.scatter_entries = each_entry<bodies::scatter_entries_at>;
    });
}

} // namespace krill
