/* Lines that the ranks cut into segments. A smoother that solved only along those would lose much,
 * so each line moves to one of its ranks. The host does this, and only if it has to. */
#include "solvers/precond/amg/distributed.h"
#include "src/distributed/exchange.h"
#include "src/runtime/indices.h"
#include "src/runtime/transfer.h"

/* A line that is cut more often than this may end up in several parts. */
enum { MOST_CUTS = 1024, NO_SEGMENT = -1 };

typedef struct segment {
    int64_t name; /* the least global row that starts a segment of its line, as far as is known */
    int32_t start, length;
    int32_t ghosts[2]; /* that its ends are linked to, from 0, or KRILL_NO_LINK */
    int32_t home;      /* the rank that gets it */
    int64_t rows;      /* of the whole line, if this names it */
} segment;

/* All is in the host's memory. */
typedef struct cutting {
    krill_context *context;
    const krill_halo *halo;
    int64_t rows, count;
    int32_t *links, *sent_items, *segment_of;
    int64_t *ghost_numbers, *passing; /* two for each sent item, then two for each ghost */
    segment *segments;
} cutting;

static krill_status open_cutting(const int32_t *proposed, cutting *c) {
    krill_context *context = c->context;
    const krill_halo *halo = c->halo;
    void *fetched[3] = {NULL};
    KRILL_TRY(krill_copy_to_host(context, 2 * c->rows, sizeof *proposed, proposed, &fetched[0]));
    KRILL_TRY(
        krill_copy_to_host(context, halo->sent, sizeof(int32_t), halo->sent_items, &fetched[1]));
    KRILL_TRY(krill_copy_to_host(context, halo->ghosts, sizeof(int64_t), halo->ghost_numbers,
                                 &fetched[2]));
    c->links = fetched[0];
    c->sent_items = fetched[1];
    c->ghost_numbers = fetched[2];
    c->segment_of = krill_borrow_on_host(context, c->rows, sizeof *c->segment_of);
    c->passing = krill_borrow_on_host(context, 2 * (halo->sent + halo->ghosts), sizeof *c->passing);
    c->segments = krill_borrow_on_host(context, halo->sent, sizeof *c->segments);
    return c->segment_of && c->passing && c->segments ? KRILL_SUCCESS : KRILL_ERROR_MEMORY;
}

static void close_cutting(const cutting *c) {
    const void *const arrays[] = {c->links,   c->sent_items, c->ghost_numbers,
                                  c->passing, c->segment_of, c->segments};
    for (size_t a = 0; a < sizeof arrays / sizeof *arrays; a++)
        krill_give_back_on_host(c->context, arrays[a]);
}

static int64_t global_row(const cutting *c, int64_t row) {
    if (row == KRILL_NO_LINK) return row;
    return row < c->rows ? c->halo->partition.first + row : c->ghost_numbers[row - c->rows];
}

/* Keeps the links that both ends have proposed. */
static krill_status agree_on_links(const cutting *c) {
    const int64_t *of_ghosts = c->passing + 2 * c->halo->sent;
    for (int64_t k = 0; k < 2 * c->halo->sent; k++)
        c->passing[k] = global_row(c, c->links[2 * (int64_t)c->sent_items[k / 2] + k % 2]);
    KRILL_TRY(krill_exchange_packed_on_host(c->context, c->halo, 2 * sizeof *c->passing, c->passing,
                                            (void *)of_ghosts));
    for (int64_t k = 0; k < 2 * c->rows; k++) {
        const int64_t other = c->links[k], ghost = other - c->rows;
        if (other == KRILL_NO_LINK) continue;
        const bool is_mutual =
            ghost < 0 ? c->links[2 * other] == k / 2 || c->links[2 * other + 1] == k / 2
                      : of_ghosts[2 * ghost] == global_row(c, k / 2) ||
                            of_ghosts[2 * ghost + 1] == global_row(c, k / 2);
        if (!is_mutual) c->links[k] = KRILL_NO_LINK;
    }
    return KRILL_SUCCESS;
}

/* A segment starts at a row with a link to a ghost. Such a row is sent too, so there is room. */
static void find_segments(cutting *c) {
    for (int64_t row = 0; row < c->rows; row++) c->segment_of[row] = NO_SEGMENT;
    for (int64_t k = 0; k < 2 * c->rows; k++) {
        if (c->links[k] < c->rows || c->segment_of[k / 2] != NO_SEGMENT) continue;
        segment made = {.name = global_row(c, k / 2), .start = (int32_t)(k / 2)};
        int32_t last = c->links[k], row = made.start;
        made.ghosts[0] = last - (int32_t)c->rows;
        for (; row != KRILL_NO_LINK && row < c->rows; made.length++) {
            const int32_t *links = c->links + 2 * (int64_t)row;
            c->segment_of[row] = (int32_t)c->count;
            const int32_t next = links[0] != last ? links[0] : links[1];
            last = row;
            row = next;
        }
        made.ghosts[1] = row == KRILL_NO_LINK ? row : row - (int32_t)c->rows;
        c->segments[c->count++] = made;
    }
}

static krill_status name_lines(const cutting *c) {
    int64_t *of_ghosts = c->passing + c->halo->sent;
    bool has_changed = true;
    for (int32_t round = 0; has_changed && round < MOST_CUTS; round++) {
        for (int64_t s = 0; s < c->halo->sent; s++) {
            const int32_t at = c->segment_of[c->sent_items[s]];
            c->passing[s] = at == NO_SEGMENT ? INT64_MAX : c->segments[at].name;
        }
        KRILL_TRY(krill_exchange_packed_on_host(c->context, c->halo, sizeof *c->passing, c->passing,
                                                of_ghosts));
        has_changed = false;
        for (segment *s = c->segments; s < c->segments + c->count; s++)
            for (int32_t end = 0; end < 2; end++) {
                if (s->ghosts[end] == KRILL_NO_LINK || of_ghosts[s->ghosts[end]] >= s->name)
                    continue;
                s->name = of_ghosts[s->ghosts[end]];
                has_changed = true;
            }
        KRILL_TRY(krill_on_any_rank(c->context, &has_changed));
    }
    return KRILL_SUCCESS;
}

/* What a segment tells the rank that has the one which names its line, and is then told. */
typedef struct notice {
    int64_t name;
    int32_t length, rank;
} notice;

static segment *named_by(const cutting *c, const notice *told) {
    return &c->segments[c->segment_of[told->name - c->halo->partition.first]];
}

/* The k-th of n lines goes to the rank that has the row k / n of the way through it. So
 * neighbouring lines stay together, and each rank gets about as many rows as it gives. */
static void choose_homes(const cutting *c, int32_t longest_line, int64_t count, notice *notices) {
    int64_t lines = 0;
    for (const notice *n = notices; n < notices + count; n++) {
        lines += named_by(c, n)->rows == 0;
        named_by(c, n)->rows += n->length;
    }
    int64_t line = 0;
    for (segment *s = c->segments; s < c->segments + c->count; s++) {
        s->home = -1;
        if (s->rows > 0) s->rows = s->rows > longest_line ? -1 : line++ * s->rows / lines;
    }
    for (const notice *n = notices; n < notices + count; n++) {
        segment *s = named_by(c, n);
        if (s->rows >= 0) s->home = n->rank;
        s->rows -= n->length;
    }
    for (notice *n = notices; n < notices + count; n++)
        if (named_by(c, n)->home >= 0) n->rank = named_by(c, n)->home;
}

static krill_status find_homes(const cutting *c, int32_t longest_line) {
    krill_context *context = c->context;
    int32_t *place = krill_borrow_on_host(context, c->count, sizeof *place);
    notice *own = krill_borrow_on_host(context, c->count, sizeof *own);
    if (!place || !own) return KRILL_ERROR_MEMORY;
    for (int64_t s = 0; s < c->count; s++)
        place[s] = krill_owner_of(context, &c->halo->partition, c->segments[s].name);
    krill_halo route;
    KRILL_TRY(krill_make_route(context, c->count, place, &route));
    notice *arrived = krill_borrow_on_host(context, route.ghosts, sizeof *arrived);
    if (!arrived) return KRILL_ERROR_MEMORY;
    for (int64_t s = 0; s < c->count; s++)
        own[place[s]] = (notice){c->segments[s].name, c->segments[s].length, krill_rank(context)};
    KRILL_TRY(krill_exchange_packed_on_host(context, &route, sizeof *own, own, arrived));
    choose_homes(c, longest_line, route.ghosts, arrived);
    const krill_halo back = krill_reversed(&route);
    KRILL_TRY(krill_exchange_packed_on_host(context, &back, sizeof *own, arrived, own));
    for (int64_t s = 0; s < c->count; s++) c->segments[s].home = own[place[s]].rank;
    krill_give_back_halo(context, &route);
    krill_give_back_on_host(context, place);
    krill_give_back_on_host(context, own);
    krill_give_back_on_host(context, arrived);
    return KRILL_SUCCESS;
}

/* A rank numbers its new rows in the order of their old numbers. */
static krill_status number_rows(const cutting *c, krill_aggregates *found) {
    krill_context *context = c->context;
    int32_t *place = c->segment_of;
    for (int64_t row = 0; row < c->rows; row++)
        place[row] = place[row] == NO_SEGMENT ? krill_rank(context) : c->segments[place[row]].home;
    krill_halo route;
    KRILL_TRY(krill_make_route(context, c->rows, place, &route));
    KRILL_TRY(krill_make_partition(context, route.ghosts, &found->partition));
    int64_t *numbers = krill_borrow_on_host(context, route.ghosts + c->rows, sizeof *numbers);
    found->foreign_numbers = krill_borrow_on_host(context, c->rows, sizeof *numbers);
    if (!numbers || !found->foreign_numbers) return KRILL_ERROR_MEMORY;
    for (int64_t k = 0; k < route.ghosts; k++) numbers[k] = found->partition.first + k;
    const krill_halo back = krill_reversed(&route);
    KRILL_TRY(krill_exchange_packed_on_host(context, &back, sizeof *numbers, numbers,
                                            numbers + route.ghosts));
    for (int64_t row = 0; row < c->rows; row++)
        found->foreign_numbers[row] = numbers[route.ghosts + place[row]];
    found->count = 0;
    found->foreign = c->rows;
    krill_copy_indices(context, c->rows, KRILL_IDENTITY, KRILL_IDENTITY,
                       (krill_indices){found->of_node, false, 0});
    krill_give_back_halo(context, &route);
    krill_give_back_on_host(context, numbers);
    return KRILL_SUCCESS;
}

krill_status krill_unite_lines(krill_context *context, krill_level *level, const int32_t *proposed,
                               int32_t longest_line, krill_aggregates *found) {
    cutting c = {.context = context, .halo = level->halo, .rows = level->matrix.pattern.rows};
    KRILL_TRY(open_cutting(proposed, &c));
    KRILL_TRY(agree_on_links(&c));
    find_segments(&c);
    KRILL_TRY(name_lines(&c));
    KRILL_TRY(find_homes(&c, longest_line));
    for (int64_t s = 0; s < c.count; s++)
        if (c.segments[s].home != krill_rank(context)) level->only_moves = true;
    KRILL_TRY(krill_on_any_rank(context, &level->only_moves));
    if (level->only_moves) KRILL_TRY(number_rows(&c, found));
    close_cutting(&c);
    return KRILL_SUCCESS;
}
