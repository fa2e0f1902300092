#include "kernels/common/places.inc"
#include "kernels/common/prolong.inc"

KRILL_CPU_EACH(find_first_columns)
KRILL_CPU_EACH_TEAM(find_places)
KRILL_CPU_EACH(list_places)
KRILL_CPU_EACH_TEAM(smooth_prolongator)
KRILL_CPU_EACH(smooth_modes)
KRILL_CPU_EACH(fill_restriction)
KRILL_CPU_EACH(orthonormalize)

static const krill_prolong_kernels prolong_kernels = {.find_first_columns = find_first_columns,
                                                      .find_places = find_places,
                                                      .list_places = list_places,
                                                      .smooth_prolongator = smooth_prolongator,
                                                      .smooth_modes = smooth_modes,
                                                      .fill_restriction = fill_restriction,
                                                      .orthonormalize = orthonormalize};
