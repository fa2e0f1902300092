#include "kernels/common/vector.inc"

KRILL_CPU_EACH(fill)
KRILL_CPU_EACH(fill_hashed)
KRILL_CPU_EACH(axpby)
KRILL_CPU_EACH(multiply)
KRILL_CPU_SUM(dot)
KRILL_CPU_SUM(norm1)
KRILL_CPU_SUM(norm2)
KRILL_CPU_SURVEY(norm_max)

static const krill_vector_kernels vector_kernels = {.fill = fill,
                                                    .fill_hashed = fill_hashed,
                                                    .axpby = axpby,
                                                    .multiply = multiply,
                                                    .dot = dot,
                                                    .norm1 = norm1,
                                                    .norm2 = norm2,
                                                    .norm_max = norm_max};
