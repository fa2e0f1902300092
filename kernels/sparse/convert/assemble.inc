/* The index bodies of assemble.h. */
#include "kernels/runtime/basics.h"
#include "kernels/sparse/convert/assemble.h"

KRILL_BODY void place_column(const krill_rank_columns_args *args, int64_t k, int64_t place) {
    set_index(args->sorted, place, index_at(args->pattern.columns, k));
    set_index(args->source, place, k);
}

KRILL_BODY void rank_columns_at(const krill_rank_columns_args *args, int64_t row, int64_t k) {
    const krill_csr *pattern = &args->pattern;
    const int64_t begin = index_at(pattern->row_start, row);
    const int64_t end = index_at(pattern->row_start, row + 1);
    const int64_t column = index_at(pattern->columns, k);
    int64_t place = begin;
    for (int64_t j = begin; j < k; j++) place += index_at(pattern->columns, j) <= column;
    for (int64_t j = k + 1; j < end; j++) place += index_at(pattern->columns, j) < column;
    place_column(args, k, place);
}

KRILL_BODY void mark_new_columns_at(const krill_mark_new_columns_args *args, int64_t row,
                                    int64_t k) {
    const krill_csr *pattern = &args->pattern;
    args->is_new[k] = k == index_at(pattern->row_start, row) ||
                      index_at(pattern->columns, k) != index_at(pattern->columns, k - 1);
}

KRILL_BODY void mark_new_coordinates_at(const krill_mark_new_coordinates_args *args, int64_t k) {
    args->is_new[k] = k == 0 || index_at(args->columns, k) != index_at(args->columns, k - 1) ||
                      index_at(args->row_of, k) != index_at(args->row_of, k - 1);
}

KRILL_BODY void merge_columns_at(const krill_merge_columns_args *args, int64_t k) {
    const int64_t group = args->position[k];
    if (k < args->entries) {
        if (args->position[k + 1] == group) return;
        set_index(args->merged, group, index_at(args->columns, k));
    }
    args->group_start[group] = k;
}
