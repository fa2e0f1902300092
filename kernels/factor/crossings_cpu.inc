#include "kernels/factor/crossings.inc"
#include "kernels/runtime/cpu/loops.h"

KRILL_CPU_MAX(find_cells)
KRILL_CPU_MAX(flag_crossing_faces)
KRILL_CPU_EACH(direct_by_range)
KRILL_CPU_EACH(flag_crossing_ranges)

const krill_crossings_kernels KRILL_TYPED(crossings) = {
    .find_cells = find_cells,
    .flag_crossing_faces = flag_crossing_faces,
    .direct_by_range = direct_by_range,
    .flag_crossing_ranges = flag_crossing_ranges};
