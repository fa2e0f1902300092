/* The typed body of kernels/assemble.h. */

KRILL_BODY void sum_groups_at(const krill_sum_groups_args *args, int64_t group) {
    const scalar *from = (const scalar *)args->from;
    const int64_t begin = args->group_start ? args->group_start[group] : group;
    const int64_t end = args->group_start ? args->group_start[group + 1] : group + 1;
    scalar sum = from[index_or_identity(args->source, begin)];
    for (int64_t j = begin + 1; j < end; j++)
        sum = plus(sum, from[index_or_identity(args->source, j)]);
    ((scalar *)args->to)[group] = sum;
}
