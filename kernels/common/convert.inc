/* The bodies of kernels/convert.h. */

KRILL_BODY void copy_indices_at(const krill_copy_indices_args *args, int64_t i) {
    set_index(args->to, i, index_or_identity(args->from, index_or_identity(args->order, i)));
}

KRILL_BODY void compress_rows_at(const krill_compress_rows_args *args, int64_t row) {
    set_index(args->row_start, row, lower_bound(args->row_of, 0, args->entries, row));
}

KRILL_BODY void expand_rows_at(const krill_expand_rows_args *args, int64_t row, int64_t k) {
    set_index(args->row_of, k, row);
}
