/* The bodies of prolong.h that find the pattern of P. */
#include "kernels/amg/prolong.h"
#include "kernels/amg/scaled.inc"

KRILL_BODY void find_first_columns_at(const krill_find_first_columns_args *args, int64_t row) {
    if (args->columns[row] < 0) return;
    const int32_t aggregate = args->aggregate[node_of_row(&args->nodes, row)];
    const int32_t direction = args->keeps_direction ? direction_of_row(&args->nodes, row) : 0;
    args->columns[row] = aggregate < 0 ? aggregate : aggregate * args->step + direction;
}

/* Each unknown of a node is interpolated from its own kind. */
KRILL_BODY bool is_of_same_kind(const krill_find_places_args *args, int64_t row, int32_t column) {
    const krill_nodes *nodes = &args->matrix.nodes;
    if (nodes->block == 1) return true;
    return (uint32_t)direction_of_row(nodes, row) ==
           slot_of_column(&args->matrix, column) % (uint32_t)nodes->block;
}

KRILL_BODY double largest_of_kind(const krill_find_places_args *args, int64_t row, row_span span,
                                  row_team team) {
    double largest = 0;
    KRILL_FOR_SHARE (k, team, span) {
        const int32_t column = narrow_column(&args->matrix.pattern, k);
        const double size = magnitude(value_at(&args->matrix, k));
        largest = greater(largest, column != row && is_of_same_kind(args, row, column) ? size : 0);
    }
    return greatest_in(team, largest);
}

/* The place of each lane's target, if it has one, among the first `*count`. New ones join those in
 * the order of the lanes, while there is room. */
KRILL_BODY int32_t place_among(int32_t *targets, int32_t *count, int32_t target, row_team team) {
    int32_t place = 0;
    while (target >= 0 && place < *count && targets[place] != target) place++;
    bool is_new = target >= 0 && place == *count;
    while (is_in_any_team(is_new)) {
        const int64_t first =
            largest_in(team, is_new ? (team.lanes - team.lane) << 32U | target : -1);
        const int32_t next = (int32_t)(first & INT32_MAX);
        if (first < 0) continue;
        const bool has_room = *count < KRILL_MOST_PLACES;
        if (is_new && target == next) {
            place = has_room ? *count : KRILL_LUMPED;
            is_new = false;
        }
        if (has_room) targets[(*count)++] = next;
    }
    return place;
}

/* Pulls are whole numbers, whose sums are the same for any team. */
KRILL_BODY double pull_of_unit(double largest) {
    return largest > 0 && is_finite(256 / largest) ? 256 / largest : 0;
}

/* Keeps the row's own place and those that pull hardest, in their order, and lumps the rest. */
KRILL_BODY void keep_strongest(uint8_t *places, row_span span, row_team team, int32_t count,
                               int32_t *pull) {
    for (int32_t c = 1; c < KRILL_MOST_PLACES; c++) pull[c] = count_in(team, pull[c]);
    uint32_t kept = 1;
    for (int32_t n = 1; n < count; n++) {
        int32_t best = 0;
        int32_t most = 0;
        for (int32_t c = 1; c < KRILL_MOST_PLACES; c++) {
            const bool is_better = pull[c] > most && !(kept >> c & 1U);
            best = is_better ? c : best;
            most = is_better ? pull[c] : most;
        }
        kept |= 1U << best;
    }
    uint32_t renumbered = 0; /* two bits for each */
    for (uint32_t c = 1, next = 1; c < KRILL_MOST_PLACES; c++)
        if (kept >> c & 1U) renumbered |= next++ << 2 * c;
    KRILL_FOR_SHARE (k, team, span) {
        const uint32_t place = places[k];
        if (place == 0 || place >= KRILL_MOST_PLACES) continue;
        const uint32_t renumber = renumbered >> 2 * place & 3U;
        places[k] = (uint8_t)(renumber > 0 ? renumber : (uint32_t)KRILL_LUMPED);
    }
}

KRILL_BODY void find_places_at(const krill_find_places_args *args, int64_t row, row_team team) {
    const krill_prolongator *prolongator = &args->prolongator;
    row_span span = span_of(&args->matrix.pattern, row);
    int32_t targets[KRILL_MOST_PLACES];
    targets[0] = prolongator->first_column[row];
    int32_t count = targets[0] >= 0;
    if (count == 0 || span.length > args->longest_row) {
        KRILL_FOR_SHARE (k, team, span) prolongator->place[k] = KRILL_IGNORED;
        span.length = 0;
    }
    const double largest = largest_of_kind(args, row, span, team);

    const double to_pull = pull_of_unit(largest);
    int32_t pull[KRILL_MOST_PLACES] = {0};
    for (int64_t first = 0; is_in_any_team(first < span.length); first += team.lanes) {
        const bool has_entry = team.lane < span.length - first;
        const int64_t k = span.begin + first + (has_entry ? team.lane : 0);
        const int32_t column = has_entry ? narrow_column(&args->matrix.pattern, k) : 0;
        const bool counts = has_entry && is_of_same_kind(args, row, column);
        const int32_t target = counts ? prolongator->first_column[column] : -1;
        const double size = counts && column != row ? magnitude(value_at(&args->matrix, k)) : 0;
        const bool is_strong = target >= 0 && size > args->threshold * largest;
        const int32_t place = place_among(targets, &count, is_strong ? target : -1, team);
        const int32_t strength = is_strong ? 1 + (int32_t)(size * to_pull) : 0;
        for (int32_t c = 1; c < KRILL_MOST_PLACES; c++) pull[c] += c == place ? strength : 0;
        if (has_entry)
            prolongator->place[k] = (uint8_t)(is_strong    ? place
                                              : !counts    ? KRILL_IGNORED
                                              : target < 0 ? KRILL_GROUNDED
                                                           : KRILL_LUMPED);
    }
    if (is_in_any_team(count > args->kept_places)) {
        keep_strongest(prolongator->place, span, team, args->kept_places, pull);
        count = (int32_t)smaller(count, args->kept_places);
    }
    if (leads(team)) args->lengths[row] = count;
}

KRILL_BODY void list_places_at(const krill_list_places_args *args, int64_t row) {
    const krill_prolongator *prolongator = &args->prolongator;
    const row_span room = span_of(&prolongator->pattern, row);
    if (room.length == 0) return;
    int32_t *columns = (int32_t *)prolongator->pattern.columns.data + room.begin;
    columns[0] = prolongator->first_column[row];
    int64_t k = span_of(&args->matrix.pattern, row).begin;
    for (int64_t place = 1; place < room.length; place++) {
        while (prolongator->place[k] != place) k++;
        columns[place] = prolongator->first_column[narrow_column(&args->matrix.pattern, k)];
    }
}
