#include "kernels/runtime/cpu/loops.h"
#include "kernels/sparse/graph/halo.inc"

/* Rows that follow each other at both ends move together. */
static void move_rows_piece(const void *shared, krill_piece *piece) {
    const krill_move_rows_args args = *(const krill_move_rows_args *)shared;
    const krill_indices here = args.pattern.row_start, there = args.rows.row_start;
    for (int64_t k = piece->begin, i = row_of_entry(&args.pattern, 0, k); k < piece->end;) {
        const int64_t first = i;
        const int64_t shift = index_at(there, chosen_row(&args.rows, i)) - index_at(here, i);
        do i++;
        while (i < args.pattern.rows && index_at(here, i) < piece->end &&
               index_at(there, chosen_row(&args.rows, i)) - index_at(here, i) == shift);
        const int64_t end = end_within(&args.pattern, i - 1, piece->end);
        move_elements(&args, first, k, end - k);
        k = end;
    }
}

KRILL_CPU_EACH(count_strangers)
KRILL_CPU_EACH(list_strangers)
KRILL_CPU_LOOP(change_numbering, args.from.data && !args.from.wide && !args.to.wide,
               change_numbering_at(&args, i))
KRILL_CPU_KERNEL(change_numbering, krill_cpu_run(count, change_numbering_piece, args))
KRILL_CPU_EACH(measure_rows)
KRILL_CPU_KERNEL(move_rows, krill_cpu_run(count, move_rows_piece, args))
KRILL_CPU_EACH(pack_words)
KRILL_CPU_LOOP(localize_rows, !args.source.wide && !args.source.base && !args.of_from.ghost_numbers,
               localize_rows_at(&args, i, &totals.maxima))
KRILL_CPU_KERNEL(localize_rows, krill_cpu_find(count, localize_rows_piece, args, args->maxima))
KRILL_CPU_EACH(list_marked)
KRILL_CPU_EACH_TEAM(total_ranks)

const krill_halo_kernels krill_cpu_halo = {.count_strangers = count_strangers,
                                           .list_strangers = list_strangers,
                                           .change_numbering = change_numbering,
                                           .measure_rows = measure_rows,
                                           .move_rows = move_rows,
                                           .pack_words = pack_words,
                                           .localize_rows = localize_rows,
                                           .list_marked = list_marked,
                                           .total_ranks = total_ranks};
