/* The typed bodies of assemble.h. */
#include "kernels/runtime/scalar.inc"
#include "kernels/sparse/convert/assemble.h"

KRILL_BODY void gather_entries_at(const krill_gather_entries_args *args, int64_t k) {
    const int64_t at = index_or_identity(args->source, k);
    const scalar value = ((const scalar *)args->from_values)[at];
    set_index(args->columns, k, index_at(args->from_columns, at));
    ((scalar *)args->values)[k] = value;
}

/* Neighbouring threads draw on different parts, so each picks its own without an index. */
KRILL_BODY scalar value_in_parts(const krill_value_parts *parts, int64_t at) {
    const int64_t total = parts->end[KRILL_MAX_PARTS - 1];
    if (at >= 2 * total) return ((const scalar *)parts->guests)[at - 2 * total];
    const int64_t k = at < total ? at : at - total;
    const void *part = parts->of[0];
    int64_t first = 0;
    KRILL_UNROLL
    for (int32_t p = 1; p < KRILL_MAX_PARTS; p++) {
        part = k >= parts->end[p - 1] ? parts->of[p] : part;
        first = k >= parts->end[p - 1] ? parts->end[p - 1] : first;
    }
    const scalar value = ((const scalar *)part)[k - first];
    const scalar entry = parts->negated && k >= parts->end[0] ? scaled(-1, value) : value;
    return at < total ? entry : conjugate(entry);
}

KRILL_BODY scalar group_term(const krill_sum_groups_args *args, int64_t j) {
    const int64_t at = index_or_identity(args->source, j);
    return args->from.is_joined ? value_in_parts(&args->from, at)
                                : ((const scalar *)args->from.of[0])[at];
}

KRILL_BODY scalar plus_group_terms(scalar sum, const krill_sum_groups_args *args, int64_t begin,
                                   int64_t end) {
    for (int64_t j = begin; j < end; j++) sum = plus(sum, group_term(args, j));
    return sum;
}

KRILL_BODY scalar sum_of_group_terms(const krill_sum_groups_args *args, int64_t begin,
                                     int64_t end) {
    return plus_group_terms(group_term(args, begin), args, begin + 1, end);
}

KRILL_BODY void sum_groups_at(const krill_sum_groups_args *args, int64_t group) {
    const int64_t begin = args->group_start ? args->group_start[group] : group;
    const int64_t end = args->group_start ? args->group_start[group + 1] : group + 1;
    ((scalar *)args->to)[group] = sum_of_group_terms(args, begin, end);
}

KRILL_BODY void sum_group_chunks_at(const krill_sum_group_chunks_args *args, int64_t chunk) {
    const int64_t *group_start = args->terms.group_start;
    const krill_indices starts = {(void *)group_start, true, 0};
    const int64_t begin = chunk * KRILL_GROUP_CHUNK;
    const int64_t end = begin + KRILL_GROUP_CHUNK;
    if (group_start[lower_bound(starts, 0, args->groups, begin + 1)] >= end)
        ((scalar *)args->chunk_sums)[chunk] = sum_of_group_terms(&args->terms, begin, end);
}

KRILL_BODY void sum_chunked_groups_at(const krill_sum_chunked_groups_args *args, int64_t group) {
    const krill_sum_groups_args *terms = &args->terms;
    const int64_t begin = terms->group_start[group];
    const int64_t end = terms->group_start[group + 1];
    const int64_t first_chunk = (begin + KRILL_GROUP_CHUNK - 1) / KRILL_GROUP_CHUNK;
    const int64_t end_chunk = end / KRILL_GROUP_CHUNK;
    if (first_chunk >= end_chunk) {
        sum_groups_at(terms, group);
        return;
    }
    scalar sum = plus_group_terms(zero(), terms, begin, first_chunk * KRILL_GROUP_CHUNK);
    for (int64_t chunk = first_chunk; chunk < end_chunk; chunk++)
        sum = plus(sum, ((const scalar *)args->chunk_sums)[chunk]);
    ((scalar *)terms->to)[group] = plus_group_terms(sum, terms, end_chunk * KRILL_GROUP_CHUNK, end);
}
