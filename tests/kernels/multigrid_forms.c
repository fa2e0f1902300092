/* The CPU has loops of its own for aggregation and for the pattern of P. They must agree with the
 * shared bodies, which are what a GPU runs, and which this file runs one row at a time. */
#include "examples/model_problems.h"
#include "kernels/runtime/cpu/loops.h"
#include "tests/support/scratch.h"
#include "tests/support/tap.h"

#include <string.h>

#define KRILL_REAL_BITS 64
#define KRILL_IS_COMPLEX 0
#include "kernels/amg/aggregate.inc"
#include "kernels/amg/places.inc"

static const row_team alone = {0, 1};
enum { LONGEST_ROW = 300 };

static int failures;

static bool expect(bool holds, const char *claim) {
    if (!holds) tap_note("failed: %s", claim);
    failures += !holds;
    return holds;
}

#define EXPECT(claim) expect((claim), #claim)
#define EXPECT_SAME(a, b, count) EXPECT(memcmp((a), (b), (size_t)(count) * sizeof *(a)) == 0)

static krill_links link_nodes(krill_backend *cpu, const krill_scaled *matrix, bool defers_jumps,
                              uint32_t *key) {
    const int64_t rows = matrix->pattern.rows;
    double *strongest = SCRATCH(double, rows);
    uint8_t *strength = SCRATCH(uint8_t, matrix->pattern.entries);
    cpu->links[KRILL_REAL64].rate_nodes(
        cpu, rows,
        &(krill_rate_nodes_args){*matrix, 0, LONGEST_ROW, strongest, SCRATCH(int32_t, rows)});
    cpu->links[KRILL_REAL64].link_nodes(
        cpu, rows,
        &(krill_link_nodes_args){*matrix, 0, strongest, 0.05, strength, key, 0, defers_jumps});
    return (krill_links){matrix->pattern, LONGEST_ROW, strength};
}

static void check_election(krill_backend *cpu, const krill_links *links, uint32_t *key) {
    const int64_t nodes = links->pattern.rows;
    krill_elect_roots_args own = {
        .links = *links, .is_first = true, .key = key, .near = SCRATCH(uint32_t, nodes)};
    krill_elect_roots_args shared = {.links = *links,
                                     .is_first = true,
                                     .key = SCRATCH(uint32_t, nodes),
                                     .near = SCRATCH(uint32_t, nodes)};
    memcpy(shared.key, key, (size_t)nodes * sizeof *key);
    for (bool goes_on = true; goes_on; own.is_first = shared.is_first = false) {
        krill_maxima undecided = {{0}}, wanted = {{0}};
        own.maxima = &undecided;
        cpu->aggregate->spread_keys(cpu, nodes, &own);
        cpu->aggregate->elect_roots(cpu, nodes, &own);
        for (int64_t node = 0; node < nodes; node++) spread_keys_at(&shared, node, alone);
        for (int64_t node = 0; node < nodes; node++) elect_roots_at(&shared, node, alone, &wanted);
        goes_on = EXPECT_SAME(key, shared.key, nodes) &&
                  EXPECT(undecided.slot[0] == (wanted.slot[0] || own.is_first)) && wanted.slot[0];
    }
}

/* Returns the root of each node. */
static int32_t *check_joining(krill_backend *cpu, const krill_links *links, const uint32_t *key) {
    const int64_t nodes = links->pattern.rows;
    int32_t *roots = NULL;
    for (int32_t pass = 0; pass < 4; pass++) {
        const int32_t weakest = pass < 2 ? KRILL_MUTUAL : 1;
        const krill_join_roots_args own = {*links, key, weakest, roots, SCRATCH(int32_t, nodes)};
        const krill_join_roots_args shared = {*links, key, weakest, roots, SCRATCH(int32_t, nodes)};
        cpu->aggregate->join_roots(cpu, nodes, &own);
        for (int64_t node = 0; node < nodes; node++) join_roots_at(&shared, node);
        EXPECT_SAME(own.to, shared.to, nodes);
        roots = own.to;
    }
    return roots;
}

static void check_places(krill_backend *cpu, const krill_scaled *matrix, const int32_t *aggregate) {
    const int64_t rows = matrix->pattern.rows, entries = matrix->pattern.entries;
    krill_find_places_args args[2];
    for (int k = 0; k < 2; k++)
        args[k] = (krill_find_places_args){
            .matrix = *matrix,
            .prolongator = {.first_column = aggregate, .place = SCRATCH(uint8_t, entries)},
            .kept_places = KRILL_PLAIN_PLACES,
            .threshold = 0.1,
            .longest_row = LONGEST_ROW,
            .lengths = SCRATCH(int64_t, rows)};
    cpu->prolong[KRILL_REAL64].find_places(cpu, rows, &args[0]);
    for (int64_t row = 0; row < rows; row++) find_places_at(&args[1], row, alone);
    EXPECT_SAME(args[0].lengths, args[1].lengths, rows);
    EXPECT_SAME(args[0].prolongator.place, args[1].prolongator.place, entries);

    int64_t *starts = SCRATCH(int64_t, rows + 1);
    for (int64_t row = 0; row < rows; row++) starts[row + 1] = starts[row] + args[1].lengths[row];
    int32_t *columns[2] = {SCRATCH(int32_t, starts[rows]), SCRATCH(int32_t, starts[rows])};
    for (int k = 0; k < 2; k++)
        args[k].prolongator.pattern =
            (krill_csr){rows, rows, starts[rows], {starts, true, 0}, {columns[k], false, 0}};
    args[0].prolongator.place = args[1].prolongator.place;
    cpu->prolong[KRILL_REAL64].list_places(cpu, rows, &args[0]);
    for (int64_t row = 0; row < rows; row++) list_places_at(&args[1], row);
    EXPECT_SAME(columns[0], columns[1], starts[rows]);
}

static krill_scaled scaled_matrix(krill_backend *cpu, const model_problem *p, bool levels_rows) {
    const krill_scaled matrix = {
        .pattern = {p->rows, p->rows, p->entries, {p->row_start, false, 0}, {p->columns, false, 0}},
        .values = p->values,
        .in = {SCRATCH(float, p->rows), true},
        .out = {SCRATCH(float, p->rows), true},
        .factor = 0.5,
        .nodes = {.block = 1}};
    cpu->scale[KRILL_REAL64].choose_scales(
        cpu, p->rows, &(krill_choose_scales_args){.matrix = matrix, .levels_rows = levels_rows});
    return matrix;
}

static void check_set_up(krill_backend *cpu, const model_problem *p) {
    const krill_scaled matrix = scaled_matrix(cpu, p, true);
    uint32_t *key = SCRATCH(uint32_t, p->rows);
    const krill_links links = link_nodes(cpu, &matrix, false, key);
    check_election(cpu, &links, key);

    /* Beside real aggregates, scattered ones give rows more places than can compete. */
    int32_t *const aggregates[2] = {check_joining(cpu, &links, key), SCRATCH(int32_t, p->rows)};
    for (int64_t row = 0; row < p->rows; row++)
        aggregates[1][row] = (int32_t)(mix_bits((uint64_t)row) % 24) - 1;
    for (int k = 0; k < 2; k++) check_places(cpu, &matrix, aggregates[k]);
}

/* A chain of springs, of which every other ten are stiff. The nodes where the two kinds meet, and
 * their soft neighbours, are at a jump. */
static void check_jumps(krill_backend *cpu) {
    enum { NODES = 200, RUN = 10 };
    model_problem p = {.rows = NODES,
                       .row_start = SCRATCH(int32_t, NODES + 1),
                       .columns = SCRATCH(int32_t, INT64_C(3) * NODES),
                       .values = SCRATCH(double, INT64_C(3) * NODES)};
    for (int32_t node = 0; node < NODES; p.row_start[++node] = (int32_t)p.entries) {
        const double left = (node - 1) / RUN % 2 ? 1000 : 1, right = node / RUN % 2 ? 1000 : 1;
        const double row[] = {-left, left + right, -right};
        for (int32_t other = node > 0 ? node - 1 : 0; other <= node + 1 && other < NODES; other++) {
            p.columns[p.entries] = other;
            p.values[p.entries++] = row[other - node + 1];
        }
    }
    const krill_scaled matrix = scaled_matrix(cpu, &p, false);
    for (int defers_jumps = 0; defers_jumps < 2; defers_jumps++) {
        uint32_t key[NODES], most_at_jump = 0, least_elsewhere = UINT32_MAX;
        link_nodes(cpu, &matrix, defers_jumps, key);
        for (int32_t node = RUN / 2; node < NODES; node++) {
            const int32_t place = node % (2 * RUN);
            const bool is_at_jump = place <= 1 || place == RUN - 1 || place == RUN;
            if (is_at_jump && key[node] > most_at_jump) most_at_jump = key[node];
            if (!is_at_jump && key[node] < least_elsewhere) least_elsewhere = key[node];
        }
        EXPECT(most_at_jump > 0 && (most_at_jump < least_elsewhere) == defers_jumps);
    }
}

/* Leaves out one entry in seven, so that links are one-sided. */
static void thin_out(model_problem *p) {
    int32_t kept = 0;
    for (int32_t row = 0, k = 0; row < p->rows; p->row_start[++row] = kept)
        for (; k < p->row_start[row + 1]; k++) {
            p->columns[kept] = p->columns[k];
            p->values[kept] = p->values[k];
            kept += p->columns[k] == row || mix_bits((uint64_t)k) % 7 > 0;
        }
    p->entries = kept;
}

int main(void) {
    static const char *const names[] = {"cloud:24",     "convection7:24", "jump7:16",
                                        "poisson7:9",   "diffusion27:12", "block3:6",
                                        "powerlaw:6000"};
    krill_backend cpu = {.state = NULL};
    const char *failure = krill_cpu_open(&cpu);
    if (failure) tap_bail("%s", failure);
    for (size_t k = 0; k < sizeof names / sizeof *names; k++) {
        model_problem problem;
        if ((failure = model_problem_create(names[k], &problem))) tap_bail("%s", failure);
        for (int is_thinned = 0; is_thinned < 2; is_thinned++) {
            if (is_thinned) thin_out(&problem);
            failures = 0;
            check_set_up(&cpu, &problem);
            tap_ok(failures == 0, "%s%s", names[k], is_thinned ? ", thinned out" : "");
            scratch_release();
        }
        model_problem_destroy(&problem);
    }
    failures = 0;
    check_jumps(&cpu);
    tap_ok(failures == 0, "nodes at a jump can be the last to become roots");
    scratch_release();
    cpu.runtime.close(&cpu);
    return tap_finish();
}
