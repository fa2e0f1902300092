/* What the kernels that work through a triangle's tiles share. */
#ifndef KRILL_KERNELS_FACTOR_TRIANGULAR_GPU_H
#define KRILL_KERNELS_FACTOR_TRIANGULAR_GPU_H

#include "kernels/factor/triangular.h"
#include "kernels/runtime/gpu/launch.h"

namespace krill {

static_assert(KRILL_TILE == BLOCK && KRILL_TILE_LANES == GROUP, "a tile is a block's work");

/* kernel(range, arguments...), for each range in turn. All but the first start early, so a kernel
 * must call await_earlier_kernels before it touches what an earlier range writes. */
template <class Kernel, class... Arguments>
void launch_ranges(krill_backend *backend, Kernel kernel, const krill_schedule &schedule,
                   const Arguments &...arguments) {
    for (int32_t r = 0; r < schedule.range_count; r++) {
        const krill_tile_range range = schedule.ranges[r];
        launch(backend, kernel, grid{range.is_chain ? 1 : range.end - range.begin, BLOCK, r > 0},
               range, arguments...);
    }
}

/* Which of its tile's levels a place belongs to. */
KRILL_BODY int32_t level_in_tile(const krill_schedule &schedule, const krill_tile &tile,
                                 int32_t place) {
    return tile.levels > 1 ? schedule.level_at[place] - tile.first_level : 0;
}

} // namespace krill

#endif
