#include "kernels/factor/fields.inc"
#include "kernels/runtime/cpu/loops.h"

KRILL_CPU_EACH(label_rows)
KRILL_CPU_EACH(mark_rows)
KRILL_CPU_EACH(list_rows)
KRILL_CPU_EACH(copy_block)
KRILL_CPU_MAX(invert_diagonal)
KRILL_CPU_EACH(product_diagonal)
KRILL_CPU_EACH_TEAM(field_residual)
KRILL_CPU_EACH(put_field)

const krill_fields_kernels KRILL_TYPED(fields) = {.label_rows = label_rows,
                                                  .mark_rows = mark_rows,
                                                  .list_rows = list_rows,
                                                  .copy_block = copy_block,
                                                  .invert_diagonal = invert_diagonal,
                                                  .product_diagonal = product_diagonal,
                                                  .field_residual = field_residual,
                                                  .put_field = put_field};
