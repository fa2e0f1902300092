/* find_places_at for the usual row: of single unknowns, with no near-null vectors. That body would
 * mispredict its search for each entry's place, so this form hashes. The results are the same. */
#include "kernels/common/places.inc"
#include "kernels/cpu/stamps.h"

typedef struct place_table {
    stamped_table targets;
    uint8_t place[HASHED_SLOTS];
} place_table;

/* Returns the number of places, or KRILL_MOST_PLACES if it gave up. Any entry that is not strong
 * looks up the row's own target. */
KRILL_BODY int32_t hash_places(const krill_find_places_args *args, int64_t row, row_span span,
                               place_table *table, int32_t *pull) {
    const int32_t *first_column = args->prolongator.first_column;
    const int32_t own = first_column[row];
    const double largest = largest_of_kind(args, row, span, (row_team){0, 1});
    const double to_pull = pull_of_unit(largest);
    const uint64_t stamp = next_stamp(&table->targets);
    bool is_new = false;
    table->place[stamp_column(&table->targets, stamp, own, &is_new)] = 0;
    int32_t count = 1;
    for (int64_t k = span.begin; k < span.begin + span.length && count < KRILL_MOST_PLACES; k++) {
        const int32_t column = narrow_column(&args->matrix.pattern, k);
        const int32_t target = first_column[column];
        const double size = magnitude(value_at(&args->matrix, k));
        const int32_t strong =
            -((target >= 0) & (column != row) & (size > args->threshold * largest));
        const uint64_t slot =
            stamp_column(&table->targets, stamp, own + ((target - own) & strong), &is_new);
        const int32_t place = table->place[slot] + ((count - table->place[slot]) & -is_new);
        table->place[slot] = (uint8_t)place;
        count += is_new;
        pull[place] += (1 + (int32_t)(size * to_pull < 512 ? size * to_pull : 512)) & strong;
        args->prolongator.place[k] = (uint8_t)(place | ((KRILL_LUMPED + (target < 0)) & ~strong));
    }
    return count;
}

/* As keep_strongest. A score is a place's pull, and then its earliness. */
KRILL_BODY void keep_top_three(uint8_t *places, row_span span, int32_t count, const int32_t *pull) {
    _Static_assert(KRILL_PLAIN_PLACES == 4, "a row keeps three places beside its own");
    int64_t top[3] = {0};
    for (int64_t c = 1; c < smaller(count, CONTENDERS); c++) {
        const int64_t score = (int64_t)pull[c] * CONTENDERS + (CONTENDERS - 1 - c);
        top[2] = larger(top[2], smaller(top[1], score));
        top[1] = larger(top[1], smaller(top[0], score));
        top[0] = larger(top[0], score);
    }
    int64_t kept[3];
    for (int32_t n = 0; n < 3; n++) kept[n] = CONTENDERS - 1 - top[n] % CONTENDERS;
    uint8_t renumbered[UINT8_MAX + 1];
    __builtin_memset(renumbered, KRILL_LUMPED, KRILL_MOST_PLACES);
    renumbered[0] = 0;
    renumbered[KRILL_LUMPED] = KRILL_LUMPED;
    renumbered[KRILL_GROUNDED] = KRILL_GROUNDED;
    for (int32_t n = 0; n < 3; n++)
        renumbered[kept[n]] =
            (uint8_t)(1 + (kept[0] < kept[n]) + (kept[1] < kept[n]) + (kept[2] < kept[n]));
    for (int64_t k = span.begin; k < span.begin + span.length; k++)
        places[k] = renumbered[places[k]];
}

KRILL_BODY bool find_usual_places(const krill_find_places_args *args, int64_t row,
                                  place_table *table) {
    const row_span span = span_of(&args->matrix.pattern, row);
    if (args->matrix.block > 1 || args->prolongator.tentative ||
        args->prolongator.first_column[row] < 0 || span.length > args->longest_row)
        return false;
    int32_t pull[KRILL_MOST_PLACES];
#pragma GCC unroll 48
    for (int32_t c = 0; c < KRILL_MOST_PLACES; c++) pull[c] = 0;
    const int32_t count = hash_places(args, row, span, table, pull);
    if (count == KRILL_MOST_PLACES) return false;
    if (count > KRILL_PLAIN_PLACES) keep_top_three(args->prolongator.place, span, count, pull);
    args->lengths[row] = smaller(count, KRILL_PLAIN_PLACES) * args->prolongator.width;
    return true;
}

WIDE static void find_places_piece(const void *shared, krill_piece *piece) {
    const krill_find_places_args args = *(const krill_find_places_args *)shared;
    place_table table = {0};
    for (int64_t row = piece->begin, end = piece->end; row < end; row++)
        if (!find_usual_places(&args, row, &table)) find_places_at(shared, row, (row_team){0, 1});
}

KRILL_CPU_PLAIN(find_places)
