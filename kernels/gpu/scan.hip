/* Integer scans are the vendor's. Floating-point ones are not, since the vendor's round differently
 * from run to run. */
#include "kernels/gpu/loops.h"
#include "kernels/gpu/primitives.h"
#include "kernels/gpu/scalar.h"

namespace krill {

template <class scalar>
struct scan_bodies {
#include "kernels/gpu/scalar.inc"

#include "kernels/common/scan_values.inc"
};

namespace {

/* With no scratch, only finds how much is needed. Returns that. */
template <class T>
size_t scan_as(krill_backend *backend, int64_t count, const krill_scan_integers_args &args) {
    const T *from = static_cast<const T *>(args.from);
    T *to = static_cast<T *>(args.to);
    const auto size = static_cast<size_t>(count);
    hipStream_t stream = state_of(backend).stream;
    size_t bytes = args.scratch_bytes;
    check(backend, args.inclusive ? rocprim::inclusive_scan(args.scratch, bytes, from, to, size,
                                                            rocprim::plus<T>(), stream)
                                  : rocprim::exclusive_scan(args.scratch, bytes, from, to, T{0},
                                                            size, rocprim::plus<T>(), stream));
    return bytes;
}

size_t scan(krill_backend *backend, int64_t count, const krill_scan_integers_args &args) {
    if (count == 0 || backend->failure) return 0;
    return args.wide ? scan_as<uint64_t>(backend, count, args)
                     : scan_as<uint32_t>(backend, count, args);
}

size_t scratch_bytes(krill_backend *backend, int64_t count, bool wide, bool inclusive) {
    return scan(backend, count, {nullptr, nullptr, wide, inclusive, nullptr, 0});
}

void scan_integers(krill_backend *backend, int64_t count, const krill_scan_integers_args *args) {
    scan(backend, count, *args);
}

} // namespace

void add_scan(krill_backend *backend) {
    backend->scan.scratch_bytes = scratch_bytes;
    backend->scan.scan_integers = scan_integers;
    for_each_type([backend](auto value, krill_type type) {
        using bodies = scan_bodies<decltype(value)>;
        backend->scan_values[type].sum_runs = each<bodies::sum_runs_at>;
        backend->scan_values[type].scan_runs = each<bodies::scan_runs_at>;
    });
}

} // namespace krill
