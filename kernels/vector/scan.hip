/* Integer scans are the vendor's.
 *
 * An integer scan has wrapped exactly where the difference of two neighbouring sums does not fit
 * their type, and then one of them is in the outer half of its range. So the scan only notes
 * whether it writes such a sum, and a second kernel reads the sums only if it did. */
#include "kernels/runtime/gpu/loops.h"
#include "kernels/runtime/gpu/primitives.h"
#include "kernels/runtime/gpu/scalar.h"

#include "kernels/vector/scan.inc"

#include <iterator>

namespace krill {

namespace {

/* The share of the scratch that holds the note and then a seam. It keeps the vendor's aligned. */
constexpr size_t NOTE_BYTES = 256;

template <class T>
constexpr T TOP_BIT = T{1} << (8 * sizeof(T) - 1);

template <class T>
struct watched_sum {
    T *place;
    int32_t *any_large; /* null if nobody asks */

    /* NOLINTNEXTLINE(misc-unconventional-assign-operator): a stand-in for a reference. */
    __device__ void operator=(T sum) const {
        *place = sum;
        const bool large = ((sum ^ sum << 1U) & TOP_BIT<T>) != 0;
        if (large && any_large && *any_large == 0) *any_large = 1;
    }
};

/* What the vendor takes for the array of sums. */
template <class T>
struct watched_array {
    using iterator_category = std::random_access_iterator_tag;
    using value_type = T;
    using difference_type = ptrdiff_t;
    using pointer = void;
    using reference = watched_sum<T>;

    watched_sum<T> sums;
    ptrdiff_t first;

    __host__ __device__ watched_array operator+(ptrdiff_t i) const {
        return {sums, first + i};
    }

    __host__ __device__ watched_array &operator+=(ptrdiff_t i) {
        first += i;
        return *this;
    }

    __device__ reference operator[](ptrdiff_t i) const {
        return {sums.place + (first + i), sums.any_large};
    }

    __device__ reference operator*() const {
        return (*this)[0];
    }
};

template <class T>
__global__ void __launch_bounds__(LARGE_BLOCK)
    find_wrap_kernel(int64_t count, watched_sum<T> sums, int64_t *overflowed) {
    if (*sums.any_large == 0) return;
    T wrapped = 0;
    for (int64_t i = thread_in_grid() + 1; i < count; i += threads_in_grid()) {
        const T before = sums.place[i - 1];
        const T after = sums.place[i];
        wrapped |= (after ^ before) & (after ^ (after - before));
    }
    if (wrapped & TOP_BIT<T>) *overflowed = 1;
}

/* A scan that is too long for the vendor goes in place and in pieces, each of which starts at the
 * last element of the one before. That element carries the sum so far into its piece. An inclusive
 * scan has left that very sum there. In an exclusive one it is sewn in, and the element gets its
 * own sum back afterwards. */
template <class T>
struct seam {
    T input, sum;
};

template <class T>
struct seam_args {
    T *first, *last; /* of the next piece, null where there is no seam */
    T *last_first;   /* the seam of the piece before, likewise */
    seam<T> *kept;
};

template <class T>
KRILL_BODY void sew_at(const seam_args<T> *args, int64_t /*i*/) {
    if (args->last_first) *args->last_first = args->kept->sum;
    if (args->first) {
        args->kept->sum = *args->first;
        *args->first += args->kept->input;
    }
    if (args->last) args->kept->input = *args->last;
}

/* Calls scan(first, count) for each piece. With no place to keep a seam, none is sewn. */
template <class T, class Scan>
void scan_in_pieces(krill_backend *backend, int64_t count, T *data, seam<T> *kept, Scan scan) {
    T *last_first = nullptr;
    for (int64_t first = 0; first < count - 1; first += LONGEST_SCAN - 1) {
        const int64_t length = std::min(count - first, LONGEST_SCAN);
        const seam_args<T> args = {first > 0 ? data + first : nullptr, data + first + length - 1,
                                   last_first, kept};
        if (kept) each<sew_at<T>>(backend, 1, &args);
        scan(first, length);
        last_first = args.first;
    }
    const seam_args<T> args = {nullptr, nullptr, last_first, kept};
    if (kept) each<sew_at<T>>(backend, 1, &args);
}

/* With no scratch, only finds how much is needed. Returns that. */
template <class T>
size_t scan_as(krill_backend *backend, int64_t count, const krill_scan_integers_args &args) {
    const T *from = static_cast<const T *>(args.from);
    const watched_sum<T> sums = {static_cast<T *>(args.to),
                                 args.overflowed ? static_cast<int32_t *>(args.scratch) : nullptr};
    hipStream_t stream = state_of(backend).stream;
    void *scratch = args.scratch ? static_cast<char *>(args.scratch) + NOTE_BYTES : nullptr;
    size_t bytes = args.scratch ? args.scratch_bytes - NOTE_BYTES : 0;
    if (sums.any_large) backend->runtime.zero(backend, sums.any_large, sizeof *sums.any_large);
    const auto scan_piece = [&](int64_t first, int64_t length) {
        const watched_array<T> to = {sums, first};
        const auto size = static_cast<size_t>(length);
        clear_pending_error();
        check(backend, args.inclusive
                           ? rocprim::inclusive_scan(scratch, bytes, from + first, to, size,
                                                     rocprim::plus<T>(), stream)
                           : rocprim::exclusive_scan(scratch, bytes, from + first, to, T{0}, size,
                                                     rocprim::plus<T>(), stream));
    };
    if (count > LONGEST_SCAN && scratch) {
        if (from != sums.place)
            backend->runtime.copy(backend, sums.place, from,
                                  static_cast<size_t>(count) * sizeof(T));
        from = sums.place;
        seam<T> *kept = args.inclusive ? nullptr : static_cast<seam<T> *>(args.scratch) + 1;
        scan_in_pieces(backend, count, sums.place, kept, scan_piece);
    } else {
        scan_piece(0, std::min(count, LONGEST_SCAN));
    }
    const auto find_wrap = find_wrap_kernel<T>;
    if (sums.any_large)
        launch(backend, find_wrap, resident_grid(backend, find_wrap, count), count, sums,
               args.overflowed);
    return NOTE_BYTES + bytes;
}

size_t scan(krill_backend *backend, int64_t count, const krill_scan_integers_args &args) {
    if (count == 0 || backend->failure) return 0;
    return args.wide ? scan_as<uint64_t>(backend, count, args)
                     : scan_as<uint32_t>(backend, count, args);
}

size_t scratch_bytes(krill_backend *backend, int64_t count, bool wide, bool inclusive) {
    return scan(backend, count, {nullptr, nullptr, wide, inclusive, nullptr, 0, nullptr});
}

void scan_integers(krill_backend *backend, int64_t count, const krill_scan_integers_args *args) {
    scan(backend, count, *args);
}

/* Whichever group's addition makes the low word wrap adds the carry, so the order plays no part. */
__global__ void __launch_bounds__(LARGE_BLOCK)
    sum_integers_kernel(int64_t count, krill_indices from, krill_long_sum *total) {
    krill_long_sum sum = {0, 0};
    for (int64_t i = thread_in_grid(); i < count; i += threads_in_grid())
        sum = long_plus(sum, long_sum_of(index_at(from, i)));
    for (int32_t distance = GROUP / 2; distance > 0; distance /= 2)
        sum = long_plus(sum, from_lane(sum, distance));
    if (thread_in_block() % GROUP != 0) return;
    const unsigned long long high = long_plus(sum, {atomicAdd(&total->low, sum.low), 0}).high;
    if (high != 0) atomicAdd(&total->high, high);
}

void sum_integers(krill_backend *backend, int64_t count, const krill_sum_integers_args *args) {
    backend->runtime.zero(backend, args->scratch, sizeof *args->scratch);
    launch(backend, sum_integers_kernel, resident_grid(backend, sum_integers_kernel, count), count,
           args->from, args->scratch);
    each<deliver_sum_at>(backend, 1, args);
}

} // namespace

void fill_table(krill_scan_kernels &table) {
    table.scratch_bytes = scratch_bytes;
    table.scan_integers = scan_integers;
    table.sum_integers = sum_integers;
}

} // namespace krill
