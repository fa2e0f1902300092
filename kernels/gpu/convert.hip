#include "kernels/gpu/loops.h"

#include "kernels/common/convert.inc"

void krill::add_convert(krill_backend *backend) {
    krill_convert_kernels &table = backend->convert;
    table.copy_indices = each<copy_indices_at>;
    table.compress_rows = each<compress_rows_at>;
    table.expand_rows = each_entry<expand_rows_at>;
}
