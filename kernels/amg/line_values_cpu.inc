#include "kernels/amg/line_values.inc"
#include "kernels/runtime/cpu/loops.h"

/* Lines are few for their work, so their members decide whether threads pay. */
static void run_over_lines(int64_t count, const krill_line_factors *factors, krill_piece_work *work,
                           const void *args) {
    krill_cpu_share(count, krill_cpu_pieces_for(factors->members.entries), work, args);
}

KRILL_CPU_EACH_TEAM(sample_lines)
KRILL_CPU_EACH_TEAM(propose_links)
KRILL_CPU_LOOP(gather_lines, true, gather_lines_at(&args, i, KRILL_ONE_LANE))
KRILL_CPU_KERNEL(gather_lines, run_over_lines(count, &args->factors, gather_lines_piece, args))
KRILL_CPU_LOOP(factor_lines, true, factor_lines_at(&args, i))
KRILL_CPU_KERNEL(factor_lines, run_over_lines(count, &args->factors, factor_lines_piece, args))
KRILL_CPU_LOOP(solve_lines, args.solve.sweeps == KRILL_BOTH_HALVES && args.solve.width_bits == 0,
               solve_lines_at(&args, i, KRILL_ONE_LANE))
KRILL_CPU_KERNEL(solve_lines, run_over_lines(count, &args->factors, solve_lines_piece, args))

const krill_line_values_kernels KRILL_TYPED(line_values) = {.sample_lines = sample_lines,
                                                            .propose_links = propose_links,
                                                            .gather_lines = gather_lines,
                                                            .factor_lines = factor_lines,
                                                            .solve_lines = solve_lines};
