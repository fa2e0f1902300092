/* Singletons come first, dense rows and columns last, and the rest in the AMD ordering of the
 * pattern of A + A^T. */
#include "solvers/precond/host/ordering.h"

/* A row longer than this many roots of the size would make AMD take quadratic time. */
enum { DENSE_ROOTS = 10 };

typedef struct ordering {
    int32_t n;
    krill_host_matrix side[2]; /* the pattern by rows, and by columns */
    int32_t *left[2];          /* in each of those, the entries off the diagonal not yet placed */
    bool *is_placed;
    int32_t *order;
    int32_t first, last; /* the steps still to fill are [first, last) */
} ordering;

static void place_if_alone(ordering *o, int32_t i) {
    if (o->is_placed[i] || (o->left[0][i] > 0 && o->left[1][i] > 0)) return;
    o->is_placed[i] = true;
    o->order[o->first++] = i;
}

/* A pivot that is alone in its row or its column changes no other entry. This orders a permuted
 * triangular matrix whole. */
static void place_singletons(ordering *o) {
    for (int32_t s = 0; s < 2; s++)
        for (int32_t i = 0; i < o->n; i++)
            for (int64_t k = o->side[s].start[i]; k < o->side[s].start[i + 1]; k++)
                o->left[s][i] += o->side[s].columns[k] != i;
    for (int32_t i = 0; i < o->n; i++) place_if_alone(o, i);
    for (int32_t step = 0; step < o->first; step++) {
        const int32_t i = o->order[step];
        for (int32_t s = 0; s < 2; s++)
            for (int64_t k = o->side[s].start[i]; k < o->side[s].start[i + 1]; k++) {
                const int32_t j = o->side[s].columns[k];
                o->left[1 - s][j]--;
                place_if_alone(o, j);
            }
    }
}

static void place_dense(ordering *o) {
    const double longest = DENSE_ROOTS * sqrt(o->n - o->first);
    for (int32_t i = o->n - 1; i >= 0; i--) {
        if (o->is_placed[i] || (o->left[0][i] <= longest && o->left[1][i] <= longest)) continue;
        o->is_placed[i] = true;
        o->order[--o->last] = i;
    }
}

/* Merges the two sorted lists of an unknown's neighbours onto the end of the graph. */
static int64_t add_neighbours(const ordering *o, int32_t i, const int32_t *vertex_of,
                              int32_t *neighbours, int64_t count) {
    const krill_host_matrix *rows = &o->side[0], *columns = &o->side[1];
    int64_t r = rows->start[i], c = columns->start[i];
    while (r < rows->start[i + 1] || c < columns->start[i + 1]) {
        const int32_t in_row = r < rows->start[i + 1] ? rows->columns[r] : o->n;
        const int32_t in_column = c < columns->start[i + 1] ? columns->columns[c] : o->n;
        const int32_t j = in_row < in_column ? in_row : in_column;
        r += in_row == j;
        c += in_column == j;
        if (j != i && !o->is_placed[j]) neighbours[count++] = vertex_of[j];
    }
    return count;
}

static krill_status place_the_rest(krill_arena *arena, ordering *o, krill_fill *fill) {
    const int32_t count = o->last - o->first;
    int32_t *vertex_of = krill_arena_take(arena, o->n, sizeof *vertex_of);
    int32_t *unknown_of = krill_arena_take(arena, count, sizeof *unknown_of);
    krill_host_matrix graph;
    if (!krill_new_host_matrix(arena, count, 0, 2 * krill_entries_of(&o->side[0]), &graph))
        return KRILL_ERROR_MEMORY;
    for (int32_t i = 0, v = 0; i < o->n; i++) {
        if (o->is_placed[i]) continue;
        vertex_of[i] = v;
        unknown_of[v++] = i;
    }
    for (int32_t v = 0; v < count; v++)
        graph.start[v + 1] =
            add_neighbours(o, unknown_of[v], vertex_of, graph.columns, graph.start[v]);

    int32_t *order = o->order + o->first;
    const krill_status status = krill_amd(arena->pool, &graph, order, fill);
    for (int32_t k = 0; status == KRILL_SUCCESS && k < count; k++) order[k] = unknown_of[order[k]];
    return status;
}

krill_status krill_order_pivots(krill_pool *pool, const krill_host_matrix *a, const int32_t *row_of,
                                int32_t *order, krill_fill *fill) {
    krill_arena arena = {.pool = pool};
    const krill_host_matrix pattern = {a->rows, 0, a->start, a->columns, NULL};
    ordering o = {.n = a->rows, .last = a->rows};
    o.order = order;
    o.left[0] = krill_arena_take(&arena, o.n, sizeof(int32_t));
    o.left[1] = krill_arena_take(&arena, o.n, sizeof(int32_t));
    o.is_placed = krill_arena_take(&arena, o.n, sizeof(bool));
    o.side[0] = pattern;
    if (!krill_host_transpose(&arena, &pattern, row_of, &o.side[1]) ||
        (row_of && !krill_host_transpose(&arena, &o.side[1], NULL, &o.side[0])))
        return krill_arena_close(&arena, KRILL_ERROR_MEMORY);
    place_singletons(&o);
    place_dense(&o);
    *fill = (krill_fill){o.first + (double)(o.n - o.last) * (o.last - o.first), 0};
    krill_add_fill(fill, o.n - o.last, 0);
    return krill_arena_close(&arena, place_the_rest(&arena, &o, fill));
}
