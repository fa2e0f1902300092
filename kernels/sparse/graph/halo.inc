/* The bodies of halo.h. */
#include "kernels/runtime/gathered.inc"
#include "kernels/sparse/graph/halo_shared.h"

KRILL_BODY bool is_stranger(const krill_numbering *among, int64_t global) {
    return (global >= 0) & ((uint64_t)(global - among->first) >= (uint64_t)among->owned);
}

KRILL_BODY int64_t global_at(const krill_count_strangers_args *args, int64_t i) {
    return global_number(&args->numbering, index_at(args->numbers, i));
}

KRILL_BODY void count_strangers_at(const krill_count_strangers_args *args, int64_t run) {
    const int64_t end = smaller((run + 1) * KRILL_STRANGER_RUN, args->count);
    int64_t found = 0;
    for (int64_t i = run * KRILL_STRANGER_RUN; i < end; i++)
        found += is_stranger(&args->among, global_at(args, i));
    args->of_run[run] = found;
}

KRILL_BODY void list_strangers_at(const krill_list_strangers_args *args, int64_t run) {
    int64_t next = args->of_run[run];
    for (int64_t i = run * KRILL_STRANGER_RUN; next < args->of_run[run + 1]; i++) {
        const int64_t global = global_at(args, i);
        if (is_stranger(&args->among, global))
            args->strangers[next++] = args->lists_places ? i : global;
    }
}

KRILL_BODY int64_t local_number(const krill_numbering *numbering, int64_t global) {
    if (!is_stranger(numbering, global)) return global < 0 ? -1 : global - numbering->first;
    const krill_indices ghosts = {numbering->ghost_numbers, 1, 0};
    const int64_t ghost = lower_bound(ghosts, 0, numbering->ghosts, global);
    return ghost < numbering->ghosts && index_at(ghosts, ghost) == global ? numbering->owned + ghost
                                                                          : -1;
}

KRILL_BODY void change_numbering_at(const krill_change_numbering_args *args, int64_t i) {
    set_index(args->to, i,
              local_number(&args->of_to,
                           global_number(&args->of_from, index_or_identity(args->from, i))));
}

KRILL_BODY int64_t chosen_row(const krill_row_choice *rows, int64_t i) {
    return rows->list ? rows->list[i] : rows->first + i;
}

KRILL_BODY void measure_rows_at(const krill_measure_rows_args *args, int64_t i) {
    const int64_t row = chosen_row(&args->rows, i);
    args->lengths[i] =
        index_at(args->rows.row_start, row + 1) - index_at(args->rows.row_start, row);
}

/* Moves `count` elements of row i, from its k-th entry in `pattern` on. */
KRILL_BODY void move_elements(const krill_move_rows_args *args, int64_t i, int64_t k,
                              int64_t count) {
    const int64_t there = index_at(args->rows.row_start, chosen_row(&args->rows, i)) + k -
                          index_at(args->pattern.row_start, i);
    uint32_t *to = (uint32_t *)args->to + (args->gives_back ? there : k) * args->words;
    if (!args->from) {
        for (int64_t j = 0; j < count; j++) to[j] = (uint32_t)(there + j);
        return;
    }
    const uint32_t *from =
        (const uint32_t *)args->from + (args->gives_back ? k : there) * args->words;
    if (KRILL_ON_GPU)
        for (int64_t word = 0; word < count * args->words; word++) to[word] = from[word];
    else
        __builtin_memcpy(to, from, (size_t)(count * args->words) * sizeof *to);
}

KRILL_BODY void move_rows_at(const krill_move_rows_args *args, int64_t i, int64_t k) {
    move_elements(args, i, k, 1);
}

KRILL_BODY void pack_words_at(const krill_pack_words_args *args, int64_t i) {
    const uint32_t *from = (const uint32_t *)args->from;
    const int64_t there = (int64_t)args->items[i / args->words] * args->words + i % args->words;
    if (args->gives_back)
        ((uint32_t *)args->to)[there] = from ? from[i] : 0;
    else
        ((uint32_t *)args->to)[i] = from[there];
}

KRILL_BODY void localize_rows_at(const krill_localize_rows_args *args, int64_t row,
                                 krill_maxima *maxima) {
    const row_span span = span_of(&args->given, row);
    int32_t *columns = args->columns;
    int32_t largest = -1;
    for (int64_t k = span.begin; k < span.begin + span.length; k++) {
        const int32_t column = (int32_t)local_number(
            &args->of_to, global_number(&args->of_from, index_at(args->given.columns, k)));
        int64_t to = k;
        if (column > largest) {
            largest = column;
        } else {
            for (; to > span.begin && columns[to - 1] > column; to--) {
                columns[to] = columns[to - 1];
                set_index(args->source, to, index_at(args->source, to - 1));
            }
            note_largest(maxima, KRILL_ANY_DISORDER, to < k);
            note_largest(maxima, KRILL_ANY_REPEAT, to > span.begin && columns[to - 1] == column);
        }
        columns[to] = column;
        set_index(args->source, to, k);
    }
}

KRILL_BODY void list_marked_at(const krill_list_marked_args *args, int64_t row) {
    if (args->marks[row + 1] > args->marks[row]) args->list[args->marks[row]] = (int32_t)row;
}

KRILL_BODY void total_ranks_at(const krill_total_ranks_args *args, int64_t word, row_team team) {
    const double sum = sum_of_ranks(&args->all, word, team);
    const int64_t largest = largest_of_ranks(&args->all, word, team);
    if (leads(team) && word < args->sums) ((double *)args->totals)[word] = sum;
    if (leads(team) && word >= args->sums) ((int64_t *)args->totals)[word] = largest;
}
