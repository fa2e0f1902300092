/* Times come from a fixed model, never from a clock, and do not depend on the number of threads. It
 * is fitted to one x86-64 core with OpenBLAS, and to an H100. */
#include "solvers/precond/direct/forecast.h"
#include "solvers/precond/direct/process.h"
#include "solvers/precond/host/fetch.h"
#include "solvers/precond/host/ordering.h"
#include "src/distributed/ranks.h"
#include "src/runtime/error.h"

#include <string.h>
#include <unistd.h>

/* Of one rank. The last two count both factors if the matrix is unsymmetric. */
typedef struct sizes {
    double rows, entries, factor_entries, flops;
} sizes;

double krill_host_bytes(void) {
    return (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
}

static double doubles_in_value(const krill_subject *subject) {
    return krill_is_complex(subject->space.type) ? 2 : 1;
}

static double jacobi_seconds(const krill_subject *subject, sizes of) {
    const double words = doubles_in_value(subject) * (of.entries + 6 * of.rows);
    return subject->space.context->backend->device == KRILL_ON_HOST ? 1e-6 + 0.6e-9 * words
                                                                    : 8e-6 + 4e-12 * words;
}

/* On several ranks the factors leave out what couples those, so some iterations remain. */
static krill_forecast forecast_for(const krill_subject *subject, sizes of) {
    enum { ITERATIONS_ACROSS_RANKS = 50 };
    static const double SECONDS_OF_ILUT_FOR_AN_ENTRY = 5e-6; /* with its iterations, at worst */
    const double width = doubles_in_value(subject), unit = jacobi_seconds(subject, of);
    const double matching = subject->facts->first_singular_row >= 0 ? 8 : 1;
    const double analysis = 7e-3 + 0.4e-6 * of.rows + matching * 20e-9 * of.entries;
    const double factoring =
        1e-6 * of.rows +
        width * (10e-9 * of.entries + 16e-9 * of.factor_entries + width * of.flops / 28e9);
    const double sweep = 50e-6 + 0.25e-6 * of.rows + 2e-9 * width * of.factor_entries + unit;
    const double sweeps =
        krill_rank_count(subject->space.context) > 1 ? ITERATIONS_ACROSS_RANKS : 1;
    return (krill_forecast){.costs = {.iteration = sweep / unit,
                                      .solve = (analysis + factoring + sweeps * sweep) / unit,
                                      .refresh = factoring / sweep},
                            .iterations = sweeps,
                            .rivals_ilut =
                                factoring < 0.5 + SECONDS_OF_ILUT_FOR_AN_ENTRY * of.entries};
}

/* A thin mesh in two dimensions. */
krill_forecast krill_guess_direct(const krill_subject *subject, double rows, double entries) {
    krill_forecast guess =
        forecast_for(subject, (sizes){rows, entries, 1.5 * entries, 0.3 * pow(entries, 1.5)});
    guess.is_guess = true;
    return guess;
}

static bool repeats_row(const int64_t *start, const int32_t *columns, int32_t row) {
    const int64_t length = start[row + 1] - start[row];
    return row > 0 && length == start[row] - start[row - 1] &&
           memcmp(columns + start[row], columns + start[row - 1],
                  (size_t)length * sizeof *columns) == 0;
}

/* Rows in a run that have the same columns make a node. */
static bool make_node_graph(krill_arena *arena, int32_t rows, const int64_t *start,
                            const int32_t *columns, krill_host_matrix *graph) {
    int32_t *node_of = krill_arena_take(arena, rows, sizeof *node_of);
    if (!node_of) return false;
    int32_t nodes = 0;
    int64_t room = 0;
    for (int32_t i = 0; i < rows; i++) {
        const bool leads = !repeats_row(start, columns, i);
        nodes += leads;
        room += leads ? start[i + 1] - start[i] : 0;
        node_of[i] = nodes - 1;
    }
    if (!krill_new_host_matrix(arena, nodes, 0, room, graph)) return false;
    int64_t count = 0;
    for (int32_t i = 0; i < rows; i++) {
        if (i > 0 && node_of[i] == node_of[i - 1]) continue;
        int32_t last = -1;
        for (int64_t k = start[i]; k < start[i + 1] && columns[k] < rows; k++)
            if (node_of[columns[k]] != last) graph->columns[count++] = last = node_of[columns[k]];
        graph->start[node_of[i] + 1] = count;
    }
    return true;
}

static krill_status fetch_node_graph(krill_arena *arena, const krill_subject *subject,
                                     krill_host_matrix *graph) {
    krill_context *context = subject->space.context;
    const krill_csr *a = &subject->assembly->pattern;
    const void *start = NULL, *columns = NULL;
    KRILL_TRY(krill_view_on_host(context, a->row_start.data,
                                 (size_t)(a->rows + 1) * sizeof(int64_t), &start));
    KRILL_TRY(krill_view_on_host(context, a->columns.data, (size_t)a->entries * sizeof(int32_t),
                                 &columns));
    const bool is_made = make_node_graph(arena, (int32_t)a->rows, start, columns, graph);
    if (start != a->row_start.data) {
        krill_pool_free(arena->pool, start, KRILL_BLOCK_BORROWED);
        krill_pool_free(arena->pool, columns, KRILL_BLOCK_BORROWED);
    }
    return is_made ? KRILL_SUCCESS : KRILL_ERROR_MEMORY;
}

/* The width of the level of a typical node, in a breadth-first search from the middle one. On a
 * mesh a level is a separator, and about as good as any, but a hub makes levels far wider. */
static double width_of_levels(krill_arena *arena, const krill_host_matrix *graph) {
    int32_t *queue = krill_arena_take(arena, graph->rows, sizeof *queue);
    bool *is_met = krill_arena_take(arena, graph->rows, sizeof *is_met);
    if (arena->ran_out || graph->rows == 0) return 0;
    int32_t count = 1;
    double squares = 0;
    is_met[queue[0] = graph->rows / 2] = true;
    for (int32_t begin = 0, end = 1; begin < end; begin = end, end = count) {
        squares += (double)(end - begin) * (end - begin);
        for (int32_t at = begin; at < end; at++)
            for (int64_t k = graph->start[queue[at]]; k < graph->start[queue[at] + 1]; k++)
                if (!is_met[graph->columns[k]]) is_met[queue[count++] = graph->columns[k]] = true;
    }
    return squares / count;
}

/* An unsymmetric matrix finds the pivots that its diagonal lacks in other rows. Each then has the
 * neighbours of two, which widens the separators by up to that factor. */
static double widening_by_matching(const krill_host_matrix *graph) {
    int32_t missing = 0;
    for (int32_t i = 0; i < graph->rows; i++) missing += krill_diagonal_of(graph, i) < 0;
    return 1 + missing / fmax(graph->rows, 1);
}

/* Where the work is large, nested dissection takes AMD's place, and saves up to a third of the
 * entries and half of the work. It leaves `is_rough` set if the separators alone pass the bound. */
static krill_status count_fill(krill_arena *arena, const krill_subject *subject, double bound,
                               sizes *of, bool *is_rough) {
    static const double FLOPS_THAT_ARE_MANY = 5e4; /* for an edge */
    static const double LENGTHS_OF_HUB = 10;       /* over that of the mean row */
    krill_host_matrix graph;
    KRILL_TRY(fetch_node_graph(arena, subject, &graph));
    const bool is_symmetric = !krill_is_complex(subject->space.type) &&
                              krill_is_nearly_hermitian(subject->space.type, subject->facts);
    const double block = (graph.rows > 0 ? of->rows / graph.rows : 1) *
                         (is_symmetric ? 1 : widening_by_matching(&graph));
    const double factors = is_symmetric ? 1 : 2;
    if (isfinite(bound) &&
        (double)subject->assembly->longest_row * of->rows < LENGTHS_OF_HUB * of->entries) {
        const double width = block * width_of_levels(arena, &graph);
        of->factor_entries = factors * (of->entries + width * width);
        of->flops = factors * width * width * width;
        *is_rough = forecast_for(subject, *of).costs.solve > bound;
        if (*is_rough) return KRILL_SUCCESS;
    }
    int32_t *order = krill_arena_take(arena, graph.rows, sizeof *order);
    if (!order) return KRILL_ERROR_MEMORY;
    krill_fill fill;
    KRILL_TRY(krill_order_pivots(arena->pool, &graph, NULL, order, &fill));
    const double flops = factors * block * block * block * fill.squares;
    const double many = FLOPS_THAT_ARE_MANY * (double)krill_entries_of(&graph);
    const double saved = flops > many ? fmin(0.5, 1 - many / flops) : 0;
    of->factor_entries = factors * block * block * fill.entries * (1 - 2 * saved / 3);
    of->flops = flops * (1 - saved);
    return KRILL_SUCCESS;
}

/* Unless the caller says otherwise, the ranks on a machine may take a quarter of its memory. */
static bool fits(const krill_subject *subject, sizes of) {
    const double bytes = doubles_in_value(subject) * (16 * of.factor_entries + 40 * of.entries);
    const int64_t named = subject->options->factor_memory;
    const double neighbours =
        fmin(krill_rank_count(subject->space.context), (double)sysconf(_SC_NPROCESSORS_CONF));
    return bytes <= (named >= 0 ? 0x1p20 * (double)named : krill_host_bytes() / 4 / neighbours);
}

krill_status krill_forecast_direct(const krill_subject *subject, double bound,
                                   krill_forecast *forecast) {
    krill_context *context = subject->space.context;
    const krill_csr *a = &subject->assembly->pattern;
    sizes own = {(double)a->rows, (double)a->entries, 0, 0};
    krill_arena arena = {.pool = &context->host.pool};
    krill_status status = KRILL_ERROR_MEMORY;
    bool is_rough = false;
    if (krill_has_direct_solver(krill_is_complex(subject->space.type)) && fits(subject, own))
        status = krill_arena_close(&arena, count_fill(&arena, subject, bound, &own, &is_rough));
    if (status != KRILL_ERROR_MEMORY) KRILL_TRY(status);
    int64_t most[] = {krill_noted_magnitude(own.rows),
                      krill_noted_magnitude(own.entries),
                      krill_noted_magnitude(own.factor_entries),
                      krill_noted_magnitude(own.flops),
                      status != KRILL_SUCCESS || (!is_rough && !fits(subject, own)),
                      is_rough};
    KRILL_TRY(krill_max_over_ranks(context, 6, most));
    *forecast = forecast_for(
        subject, (sizes){krill_magnitude_noted(most[0]), krill_magnitude_noted(most[1]),
                         krill_magnitude_noted(most[2]), krill_magnitude_noted(most[3])});
    forecast->factor_entries = krill_magnitude_noted(most[2]);
    forecast->flops = krill_magnitude_noted(most[3]);
    forecast->is_guess = most[5] && !most[4];
    if (forecast->is_guess) forecast->costs.solve = fmin(forecast->costs.solve, 2 * bound);
    forecast->rivals_ilut = forecast->rivals_ilut || forecast->is_guess;
    if (most[4]) forecast->costs.solve = HUGE_VAL;
    return KRILL_SUCCESS;
}
