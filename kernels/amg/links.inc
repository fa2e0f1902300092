/* The typed bodies of aggregate.h. */
#include "kernels/amg/aggregate.h"
#include "kernels/amg/scaled.inc"

KRILL_BODY void rate_nodes_at(const krill_rate_nodes_args *args, int64_t node, row_team team) {
    const krill_scaled *matrix = &args->matrix;
    double strongest = 0;
    const bool is_needed = needs_aggregate(matrix, node, team, &strongest);
    const bool can_link = is_needed && span_of(&matrix->pattern, node).length <= args->longest_row;
    strongest = greatest_in(team, strongest);
    if (!leads(team)) return;
    args->aggregate[node] = is_needed ? 0 : KRILL_NO_AGGREGATE;
    args->strongest[node] =
        can_link ? strongest * magnitude(weight_of_row(matrix, node)) : HUGE_VAL;
}

/* From 1 to 2^31, and distinct among so many consecutive nodes, since each step can be undone. */
KRILL_BODY uint32_t priority_of(int64_t node) {
    const uint32_t mask = INT32_MAX;
    uint32_t key = (uint32_t)node & mask;
    key = ((key ^ key >> 15U) * 0x2c1b3c6dU + 0x1b873593U) & mask;
    key = ((key ^ key >> 12U) * 0x297a2d39U) & mask;
    return (key ^ key >> 15U) + 1;
}

KRILL_BODY bool is_jump(double strongest, double theirs) {
    enum { JUMP = 8 };
    return is_finite(theirs) & ((theirs > JUMP * strongest) | (strongest > JUMP * theirs));
}

KRILL_BODY void link_nodes_at(const krill_link_nodes_args *args, int64_t node, row_team team) {
    const krill_scaled *matrix = &args->matrix;
    const row_span span = span_of(&matrix->pattern, node);
    const double strongest = args->strongest[node];
    const double weight = magnitude(weight_of_row(matrix, node));
    const bool can_link = strongest > 0 && is_finite(strongest);
    int32_t mutual = 0, jumps = 0;
    KRILL_FOR_SHARE (k, team, span) {
        const int32_t other = narrow_column(&matrix->pattern, k);
        const bool is_link = can_link && other != node;
        const double theirs = is_link ? args->strongest[other] : HUGE_VAL;
        const double size = is_finite(theirs) ? magnitude(value_at(matrix, k)) * weight : 0;
        const bool is_strong = is_finite(theirs) & (size >= args->threshold * strongest);
        const double share = size / strongest * (KRILL_MUTUAL - 2.5);
        const int32_t grade = (int32_t)(share < KRILL_MUTUAL ? share : (double)KRILL_MUTUAL);
        const int32_t strength =
            (KRILL_MUTUAL * (size >= args->threshold * theirs) + 1 + grade) & -(int32_t)is_strong;
        args->strength[k] = (uint8_t)strength;
        mutual += strength >= KRILL_MUTUAL;
        if (args->defers_jumps) jumps += is_jump(strongest, theirs);
    }
    mutual = count_in(team, mutual);
    if (args->defers_jumps) jumps = count_in(team, jumps);
    const uint32_t lead = jumps > 0 ? 0 : KRILL_KEY_ROOT / 2 - 1;
    if (leads(team))
        args->key[node] = mutual > 0 ? lead + priority_of(args->first_node + node) : KRILL_KEY_OUT;
}
