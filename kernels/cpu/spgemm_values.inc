/* Each entry's terms are added in the order of A's row, and then of B's. */
#include "kernels/common/spgemm.h"

/* `guess` has, for each hash of a column, the place in the row that last had it. A guess is
 * verified, so a stale one or a collision only costs a search. */
KRILL_BODY void add_row_terms(const krill_add_terms_args *args, int64_t row, int64_t *guess) {
    const row_span room = room_of(&args->c, row);
    if (room.length == 0) return;
    const krill_indices b_columns = args->b.columns;
    const krill_indices c_columns = args->c.columns;
    const scalar *b_values = args->b_values;
    scalar *sums = (scalar *)args->c_values + room.begin;
    for (int64_t place = 0; place < room.length; place++) {
        guess[hashed_slot(index_at(c_columns, room.begin + place))] = place;
        sums[place] = zero();
    }
    const row_span entries = span_of(&args->a, row);
    for (int64_t k = entries.begin; k < entries.begin + entries.length; k++) {
        const scalar factor = ((const scalar *)args->a_values)[k];
        const row_span source = span_of(&args->b, index_at(args->a.columns, k));
        for (int64_t j = source.begin; j < source.begin + source.length; j++) {
            const int64_t column = index_at(b_columns, j);
            int64_t place = guess[hashed_slot(column)];
            if (place >= room.length || index_at(c_columns, room.begin + place) != column)
                place = place_of(c_columns, room, column);
            sums[place] = plus(sums[place], times(factor, b_values[j]));
        }
    }
}

static void add_terms_piece(const void *shared, krill_piece *piece) {
    const krill_add_terms_args args = *(const krill_add_terms_args *)shared;
    krill_add_terms_args plain = args;
    plain.a = as_plain(&args.a);
    plain.b = as_plain(&args.b);
    plain.c = as_plain(&args.c);
    const bool is_usual = is_plain(&args.a) && is_plain(&args.b) && is_plain(&args.c);
    int64_t guess[HASHED_SLOTS] = {0};
    const int64_t last = rows_ended(&args.a, piece->end);
    for (int64_t row = rows_ended(&args.a, piece->begin); row < last; row++) {
        if (is_usual)
            add_row_terms(&plain, row, guess);
        else
            add_row_terms(&args, row, guess);
    }
}

KRILL_CPU_ENTRY(add_terms, krill_cpu_run(count + args->a.entries, add_terms_piece, args))

static const krill_spgemm_value_kernels spgemm_value_kernels = {.add_terms = add_terms};
