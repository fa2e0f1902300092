#include "kernels/common/prepare_values.inc"

KRILL_CPU_EACH(conjugate_values)
KRILL_CPU_EACH(pack_values)
KRILL_CPU_EACH(unpack_values)

static const krill_prepare_value_kernels prepare_value_kernels = {.conjugate_values =
                                                                      conjugate_values,
                                                                  .pack_values = pack_values,
                                                                  .unpack_values = unpack_values};
