#include "kernels/gpu/loops.h"
#include "kernels/gpu/primitives.h"

#include "kernels/common/convert.inc"

namespace krill {
namespace {

int32_t sort_narrow(krill_backend *backend, int64_t count, krill_sort_narrow_args *args) {
    if (count == 0 || args->bits == 0 || backend->failure) return 0;
    const auto pair_of = [](void *const *arrays) {
        return rocprim::double_buffer<uint32_t>(static_cast<uint32_t *>(arrays[0]),
                                                static_cast<uint32_t *>(arrays[1]));
    };
    auto keys = pair_of(args->keys);
    auto payload = pair_of(args->payload);
    check(backend,
          rocprim::radix_sort_pairs(args->scratch, args->scratch_bytes, keys, payload,
                                    static_cast<size_t>(count), 0U,
                                    static_cast<uint32_t>(args->bits), state_of(backend).stream));
    return keys.current() == args->keys[0] ? 0 : 1;
}

/* Most passes have nothing to do, and a small grid finds that out sooner. */
void merge_runs(krill_backend *backend, int64_t count, const krill_merge_runs_args *args) {
    const int64_t most = int64_t{state_of(backend).multiprocessors} * 8 * BLOCK;
    launch(backend, each_kernel<merge_runs_at, krill_merge_runs_args>,
           grid_over(std::min(count, most)), count, *args);
}

} // namespace

void add_convert(krill_backend *backend) {
    krill_convert_kernels &table = backend->convert;
    table.copy_indices = each<copy_indices_at>;
    table.compress_rows = each<compress_rows_at>;
    table.expand_rows = each_entry<expand_rows_at>;
    table.find_disorder = survey<find_disorder_at>;
    table.limit_indices = each<limit_indices_at>;
    table.rank_starts = each<rank_starts_at>;
    table.merge_runs = merge_runs;
    table.sort_narrow = sort_narrow;
}

} // namespace krill
