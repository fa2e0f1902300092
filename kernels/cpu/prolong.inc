#include "kernels/common/prolong.inc"
#include "kernels/cpu/places.inc"

KRILL_CPU_EACH(find_first_columns)
KRILL_CPU_EACH(list_places)
WIDE KRILL_CPU_USUAL_TEAMS(smooth_prolongator, args.matrix.is_hermitian)
    KRILL_CPU_EACH(smooth_modes) KRILL_CPU_EACH(fill_restriction) KRILL_CPU_EACH(orthonormalize)

        static const krill_prolong_kernels prolong_kernels = {
            .find_first_columns = find_first_columns,
            .find_places = find_places,
            .list_places = list_places,
            .smooth_prolongator = smooth_prolongator,
            .smooth_modes = smooth_modes,
            .fill_restriction = fill_restriction,
            .orthonormalize = orthonormalize};
