/* Neighbouring threads take the parts of one row, so that together they read whole lines of x. */
#include "kernels/amg/bundle.h"
#include "kernels/runtime/gpu/loops.h"
#include "kernels/sparse/prepared/layouts_gpu.h"

namespace krill {

template <class scalar>
struct bundle_bodies {
#include "kernels/amg/bundle.inc"

    KRILL_BODY void make_item_at(const krill_make_bundle_args *args, int64_t item) {
        const int32_t bits = args->width_bits - PART_BITS;
        make_bundle_at(args, item >> bits, static_cast<int32_t>(item & ((1 << bits) - 1)));
    }
};

namespace {

/* It waits on chains of loads, so in single precision more threads gain more than registers would.
 */
template <class Bodies, int32_t LAYOUT>
__global__ void KRILL_RESIDENT_BOUNDS(BLOCK, sizeof(typename Bodies::row_part) > 16 ? 0 : 6)
    relax_bundle_kernel(int64_t rows, krill_relax_bundle_args args, int32_t lane_bits) {
    await_earlier_kernels();
    const int32_t part_bits = args.width_bits - Bodies::PART_BITS;
    const int32_t lanes = LAYOUT == KRILL_BY_ROWS ? 1 << lane_bits : 1;
    const int32_t in_group = thread_in_block() % GROUP;
    const int32_t which = in_group & ((1 << part_bits) - 1);
    const int32_t lane = (in_group >> part_bits) & (lanes - 1);
    /* A whole group goes round together, for the shuffles. */
    for (int64_t first = thread_in_grid() - in_group; first >> (part_bits + lane_bits) < rows;
         first += threads_in_grid()) {
        const int64_t slot = (first + in_group) >> (part_bits + lane_bits);
        auto sum =
            Bodies::share_of_product(&args, LAYOUT, smaller(slot, rows - 1), which, lane, lanes);
        for (int32_t distance = 1; distance < lanes; distance *= 2)
            for (auto &value : sum.of)
                value = Bodies::plus(value, from_lane(value, distance << part_bits));
        if (lane == 0 && slot < rows) Bodies::finish_part(&args, LAYOUT, slot, which, sum);
    }
}

template <class Bodies>
void make_bundle(krill_backend *backend, int64_t rows, const krill_make_bundle_args *args) {
    each<Bodies::make_item_at>(backend, rows << (args->width_bits - Bodies::PART_BITS), args);
}

template <class Bodies, int32_t LAYOUT>
void launch_step(krill_backend *backend, int64_t rows, const krill_relax_bundle_args &args) {
    const int32_t part_bits = args.width_bits - Bodies::PART_BITS;
    const krill_csr &blocks = args.step.pattern;
    const int32_t lane_bits =
        LAYOUT == KRILL_BY_ROWS
            ? std::min(krill_team_bits(2 * blocks.rows, blocks.entries * args.step.shape.height),
                       KRILL_MOST_TEAM_BITS - part_bits)
            : 0;
    launch(backend, relax_bundle_kernel<Bodies, LAYOUT>,
           early(grid_over(rows << (part_bits + lane_bits))), rows, args, lane_bits);
}

template <class Bodies>
void relax_bundle(krill_backend *backend, int64_t rows, const krill_relax_bundle_args *args) {
    if (args->step.matrix.layout == KRILL_MULTIPLIED)
        launch_step<Bodies, KRILL_MULTIPLIED>(backend, rows, *args);
    else if (args->step.matrix.layout == KRILL_BY_ROWS)
        launch_step<Bodies, KRILL_BY_ROWS>(backend, rows, *args);
    else
        with_layout(args->step.matrix, [&](auto layout) {
            launch_step<Bodies, decltype(layout)::value>(backend, rows, *args);
        });
}

} // namespace

void fill_tables(krill_bundle_kernels *tables) {
    for_each_type(tables, [](auto value, auto &table) {
        using bodies = bundle_bodies<decltype(value)>;
        table.make_bundle = make_bundle<bodies>;
        table.relax_bundle = relax_bundle<bodies>;
    });
}

} // namespace krill
