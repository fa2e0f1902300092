/* A floating-point scan in one pass, which rounds the same way every time. The vendor's does not,
 * since a tile there adds whichever partial sums it finds ready.
 *
 * The tiles are the leaves of a tree with GROUP children to a node. What comes before a tile is the
 * sum of the earlier siblings of the tile and of each of its ancestors. The last tile under a node
 * publishes that node's total. Blocks take tiles by ticket and wait only for earlier ones, so
 * progress is certain. */
#include "kernels/runtime/gpu/flagged.h"
#include "kernels/vector/scan.h"

namespace krill {
namespace {

constexpr int32_t GROUPS = BLOCK / GROUP, CHILD_BITS = 5;
static_assert(1 << CHILD_BITS == GROUP, "a lane for each child");

template <class scalar>
struct tile_scan {
#include "kernels/runtime/scalar.inc"

    using flagged = flagged_value<scalar>;

    /* A thread adds up a run, so runs pass through shared memory to make accesses coalesce. */
    static constexpr int32_t RUN = sizeof(scalar) > sizeof(double) ? 10 : 20, TILE = RUN * BLOCK;
    struct room {
        scalar runs[BLOCK][RUN + 1]; /* padded against bank conflicts */
        scalar of_group[GROUPS], of_level[GROUPS];
        int64_t tile;
    };

    /* The scratch has a counter of tickets, and then the totals, level by level from the leaves. */
    struct tree {
        unsigned long long tickets;
        flagged totals[1];
    };

    KRILL_BODY flagged *totals_of(tree *nodes, int64_t tiles, int32_t level) {
        flagged *totals = nodes->totals;
        for (int32_t below = 0; below < level; below++) totals += tiles >> CHILD_BITS * below;
        return totals;
    }

    /* Gives all lanes their total, and returns the sum of those before this one. */
    KRILL_BODY scalar scan_lanes(scalar &total) {
        scalar before = zero();
        for (int32_t distance = 1; distance < GROUP; distance *= 2) {
            const scalar other = from_lane(total, distance);
            if (thread_in_block() & distance) before = plus(other, before);
            total = plus(total, other);
        }
        return before;
    }

    /* Each group takes a level. Returns the sum of all earlier tiles. */
    KRILL_BODY scalar look_back(tree *nodes, int64_t tiles, scalar total, room &shared) {
        const int32_t level = thread_in_block() / GROUP, lane = thread_in_block() % GROUP;
        const int64_t tile = shared.tile, node = tile >> CHILD_BITS * level;
        const auto ends = [&](int32_t at) { return (tile + 1) % (1LL << CHILD_BITS * at) == 0; };
        const auto publish_at = [&](int32_t at, scalar sum) {
            publish(totals_of(nodes, tiles, at) + (tile >> CHILD_BITS * at), sum);
        };
        if (thread_in_block() == 0) publish_at(0, total);
        scalar siblings =
            lane < node % GROUP
                ? await_value(totals_of(nodes, tiles, level) + (node - node % GROUP + lane))
                : zero();
        scan_lanes(siblings);
        if (lane == 0) shared.of_level[level] = siblings;
        /* The lowest nodes are soon needed, so they do not wait for the other levels. */
        if (thread_in_block() == 0 && ends(1)) publish_at(1, plus(siblings, total));
        __syncthreads();
        scalar before = zero();
        for (int32_t at = 0; at < GROUPS; at++) {
            before = plus(shared.of_level[at], before);
            if (thread_in_block() == 0 && at > 0 && ends(at + 1))
                publish_at(at + 1, plus(before, total));
        }
        return before;
    }

    KRILL_BODY void scan_tile(int64_t length, int64_t tiles, const krill_scan_at_once_args &args,
                              room &shared) {
        const int32_t thread = thread_in_block();
        const int64_t first = shared.tile * TILE;
        const auto count = static_cast<int32_t>(smaller(length - first, TILE));
        const scalar *from = static_cast<const scalar *>(args.from) + first;
        scalar held[RUN];
        for (int32_t j = 0, k = thread; j < RUN; j++, k += BLOCK)
            held[j] = k < count ? from[k] : zero();
        for (int32_t j = 0, k = thread; j < RUN; j++, k += BLOCK)
            shared.runs[k / RUN][k % RUN] = held[j];
        __syncthreads();

        scalar *run = shared.runs[thread];
        scalar sum = zero();
        for (int32_t j = 0; j < RUN; j++) {
            const scalar next = plus(sum, run[j]);
            run[j] = args.inclusive ? next : sum;
            sum = next;
        }
        scalar offset = scan_lanes(sum), total = zero();
        if (thread % GROUP == 0) shared.of_group[thread / GROUP] = sum;
        __syncthreads();
        for (int32_t group = 0; group < GROUPS; group++) {
            if (group == thread / GROUP) offset = plus(total, offset);
            total = plus(total, shared.of_group[group]);
        }
        for (int32_t j = 0; j < RUN; j++) run[j] = plus(offset, run[j]);

        scalar before = zero();
        if (tiles > 1)
            before = look_back(static_cast<tree *>(args.scratch), tiles, total, shared);
        else
            __syncthreads();
        scalar *to = static_cast<scalar *>(args.to) + first;
        for (int32_t j = 0, k = thread; j < RUN; j++, k += BLOCK)
            if (k < count) to[k] = plus(before, shared.runs[k / RUN][k % RUN]);
    }
};

template <class scalar>
__global__ void __launch_bounds__(BLOCK)
    scan_kernel(int64_t length, int64_t tiles, krill_scan_at_once_args args) {
    using scan = tile_scan<scalar>;
    __shared__ typename scan::room shared;
    auto *nodes = static_cast<typename scan::tree *>(args.scratch);
    for (int64_t turn = blockIdx.x; turn < tiles; turn += gridDim.x) {
        /* The counter starts with all bits set, as the totals do. */
        if (thread_in_block() == 0)
            shared.tile =
                tiles > 1 ? static_cast<int64_t>(atomicAdd(&nodes->tickets, 1ULL) + 1) : 0;
        __syncthreads();
        scan::scan_tile(length, tiles, args, shared);
        __syncthreads();
    }
}

template <class scalar>
size_t scratch_bytes(int64_t length) {
    using scan = tile_scan<scalar>;
    const auto tiles = static_cast<size_t>(divide_up(length, scan::TILE));
    return sizeof(typename scan::tree) + (tiles + tiles / (GROUP - 1)) * sizeof(scalar);
}

template <class scalar>
void scan_at_once(krill_backend *backend, int64_t length, const krill_scan_at_once_args *args) {
    const int64_t tiles = divide_up(length, tile_scan<scalar>::TILE);
    if (tiles > 1 && !backend->failure)
        check(backend, hipMemsetAsync(args->scratch, UINT8_MAX, scratch_bytes<scalar>(length),
                                      state_of(backend).stream));
    launch(backend, scan_kernel<scalar>, grid_over(tiles, 1), length, tiles, *args);
}

} // namespace

void fill_tables(krill_scan_values_kernels *tables) {
    for_each_type(tables, [](auto value, auto &table) {
        table.scratch_bytes = scratch_bytes<decltype(value)>;
        table.scan_at_once = scan_at_once<decltype(value)>;
    });
}

} // namespace krill
