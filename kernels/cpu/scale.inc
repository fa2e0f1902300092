#include "kernels/common/scale.inc"

KRILL_CPU_SURVEY(find_sizes)
KRILL_CPU_SUM(weigh_asymmetry)
KRILL_CPU_EACH(choose_scales)
KRILL_CPU_EACH_TEAM(sum_masses)
KRILL_CPU_USUAL_TEAMS(rescale, args.right.is_single &&args.to.is_single && !args.inverts_right &&
                                   !args.adjoint_source.data)

static const krill_scale_kernels scale_kernels = {.find_sizes = find_sizes,
                                                  .weigh_asymmetry = weigh_asymmetry,
                                                  .choose_scales = choose_scales,
                                                  .sum_masses = sum_masses,
                                                  .rescale = rescale};
