/* A level's lines: finding them, factoring their tridiagonal matrices, and solving with those. */
#include "solvers/precond/amg/distributed.h"
#include "src/runtime/indices.h"
#include "src/runtime/scan.h"

/* A line's matrix is nearly singular, so it would amplify the cycle's rounding without a shift of
 * so many roundings. The next level corrects what the shift leaves. */
static const double LEAST_SHIFT = 16, MOST_SHIFT = 1024;

/* One GPU thread walks each line in set-up. A long walk pays only where nothing else would work. */
enum { LONGEST_USEFUL_LINE = 1 << 9, LONGEST_NEEDED_LINE = 1 << 14 };

/* Fills all of `args` that the first kernel of lines.h needs. */
static krill_status propose(const krill_hierarchy *hierarchy, const krill_level *level,
                            krill_measure_lines_args *args) {
    krill_context *context = hierarchy->context;
    krill_backend *backend = context->backend;
    const krill_csr *pattern = &level->matrix.pattern;
    const int64_t rows = pattern->rows;
    int32_t *links = krill_borrow(context, 5 * rows + 3, sizeof *links);
    float *leak = krill_borrow(context, rows, sizeof *leak);
    if (!links || !leak) return KRILL_ERROR_MEMORY;

    /* The counts take the room of the proposals. */
    int32_t *counts = links + 2 * rows;
    backend->line_values[hierarchy->type].propose_links(
        backend, rows,
        &(krill_propose_links_args){krill_guide_of(level), krill_small_team_bits_of(pattern),
                                    krill_longest_ordinary_row(level), counts, leak});
    *args = (krill_measure_lines_args){.rows = rows,
                                       .longest_line = level->line_gain > KRILL_LEAST_LINE_GAIN
                                                           ? LONGEST_USEFUL_LINE
                                                           : LONGEST_NEEDED_LINE,
                                       .proposed = counts,
                                       .leak = leak,
                                       .links = links,
                                       .lines = counts,
                                       .lengths = counts + (rows + 1),
                                       .pieces = counts + 2 * (rows + 1)};
    return KRILL_SUCCESS;
}

/* Leaves the scans of the three counts in `args`, and this rank's totals of lines and pieces. Those
 * are all the rows if a line is too long. */
static krill_status measure(krill_context *context, krill_measure_lines_args *args, int64_t *lines,
                            int64_t *pieces) {
    krill_backend *backend = context->backend;
    const int64_t rows = args->rows;
    args->maxima = krill_zeroed_maxima(context);
    backend->lines->agree_on_links(backend, rows, args);
    backend->lines->measure_lines(backend, rows + 1, args);
    krill_maxima is_too_long;
    KRILL_TRY(krill_fetch(context, &is_too_long, args->maxima, sizeof is_too_long));
    KRILL_TRY(krill_max_over_ranks(context, 1, is_too_long.slot));
    *lines = *pieces = rows;
    if (is_too_long.slot[0]) return KRILL_SUCCESS;
    for (int32_t *count = args->lines; count <= args->pieces; count += rows + 1)
        KRILL_TRY(krill_run_scan(context, KRILL_INT32, rows + 1, false, count, count));
    KRILL_TRY(krill_fetch_index(context, (krill_indices){args->lines, false, 0}, rows, lines));
    return krill_fetch_index(context, (krill_indices){args->pieces, false, 0}, rows, pieces);
}

static krill_status keep_lines(const krill_hierarchy *hierarchy, krill_level *level,
                               int64_t count) {
    krill_context *context = hierarchy->context;
    const int64_t rows = level->matrix.pattern.rows;
    const size_t pitch = krill_room_for(rows, (size_t)krill_type_size(hierarchy->cycle_type));
    char *room = krill_keep(context, 3, pitch);
    const krill_line_members members = {
        count, rows, rows, krill_new_indices(context, count + 1, false, KRILL_BLOCK_KEPT),
        krill_new_indices(context, rows, false, KRILL_BLOCK_KEPT)};
    if (!room || !members.row_start.data || !members.columns.data) return KRILL_ERROR_MEMORY;
    level->lines = (krill_line_factors){members, room, room + pitch, room + 2 * pitch};
    return KRILL_SUCCESS;
}

static krill_status cut_into_pieces(const krill_hierarchy *hierarchy, krill_level *level,
                                    krill_measure_lines_args *args, krill_aggregates *found) {
    krill_context *context = hierarchy->context;
    int64_t lines = 0;
    KRILL_TRY(measure(context, args, &lines, &found->count));
    double pieces = (double)found->count;
    KRILL_TRY(krill_sum_over_ranks(context, 1, &pieces));
    if (pieces > (1 - level->line_gain) * (double)level->rows_in_all) return KRILL_SUCCESS;
    KRILL_TRY(keep_lines(hierarchy, level, lines));
    args->members = level->lines.members;
    args->aggregate = found->of_node;
    context->backend->lines->list_lines(context->backend, args->rows + 1, args);
    return level->halo ? krill_make_partition(context, found->count, &found->partition)
                       : KRILL_SUCCESS;
}

/* Lines that stay cut are worth having only where nothing else would work. There a few cuts, which
 * the sample would miss, can multiply the iterations. */
krill_status krill_aggregate_lines(const krill_hierarchy *hierarchy, krill_level *level,
                                   krill_aggregates *found) {
    krill_context *context = hierarchy->context;
    krill_measure_lines_args args;
    KRILL_TRY(propose(hierarchy, level, &args));
    const bool has_moved = level > hierarchy->levels && level[-1].only_moves;
    const bool is_needed = level->line_gain <= KRILL_LEAST_LINE_GAIN;
    if ((level->has_cut_lines || is_needed) && level->halo && !has_moved)
        KRILL_TRY(krill_unite_lines(context, level, args.proposed, args.longest_line, found));
    if (!level->only_moves && (!level->has_cut_lines || has_moved || is_needed))
        KRILL_TRY(cut_into_pieces(hierarchy, level, &args, found));
    krill_give_back(context, (void *)args.leak);
    krill_give_back(context, args.links);
    return KRILL_SUCCESS;
}

/* About a lane for each member. */
static int32_t team_bits_of(const krill_line_members *members) {
    return krill_team_bits(members->rows, 3 * members->entries);
}

void krill_factor_lines(const krill_hierarchy *hierarchy, const krill_level *level,
                        const void *values) {
    krill_backend *backend = hierarchy->context->backend;
    const krill_line_values_kernels *kernels = &backend->line_values[hierarchy->cycle_type];
    const krill_line_members *members = &level->lines.members;
    const double epsilon = krill_epsilon(hierarchy->cycle_type);
    krill_gather_lines_args args = {level->matrix, team_bits_of(members), level->lines,
                                    LEAST_SHIFT * epsilon, MOST_SHIFT * epsilon};
    args.matrix.values = values;
    kernels->gather_lines(backend, members->rows, &args);
    kernels->factor_lines(backend, members->rows, &args);
}

void krill_solve_lines(const krill_hierarchy *hierarchy, const krill_level *level,
                       krill_block_solve solve) {
    krill_backend *backend = hierarchy->context->backend;
    const krill_solve_lines_args args = {
        level->lines, solve.width_bits > 0 ? 0 : team_bits_of(&level->lines.members), solve};
    backend->line_values[hierarchy->cycle_type].solve_lines(
        backend, args.factors.members.rows << solve.width_bits, &args);
}
