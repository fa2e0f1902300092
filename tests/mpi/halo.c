/* The partitions, halos and exchanges that multigrid is built on. */
#include "solvers/system/system.h"
#include "src/distributed/exchange.h"
#include "src/distributed/sparse_rows.h"
#include "src/runtime/error.h"
#include "tests/mpi/share.h"

#include <math.h>
#include <string.h>

enum { ITEMS = 700, LONGEST_ROW = 4 };

static void leave(void *entered) {
    EXPECT_SUCCESS(krill_leave(*(krill_context **)entered, KRILL_SUCCESS));
}

/* That of a solver across ranks, entered until the test ends. Null on a single rank. */
static krill_context *context_with_ranks(const setting *s) {
    if (rank_count() == 1) {
        skip_test("a single rank has no halos");
        return NULL;
    }
    const share *h = set_up_share(s, small_symmetric(), EVEN, ROWS_IN_CSR, "precond=jacobi");
    krill_context **entered = scratch_with(1, sizeof(krill_context *), leave);
    *entered = h->t->solver->system->context;
    krill_enter(*entered);
    return *entered;
}

static void *sent_in(krill_context *context, int64_t count, size_t size, const void *from) {
    void *copy = krill_borrow(context, count, size);
    context->backend->runtime.copy(context->backend, copy, from, (size_t)count * size);
    return copy;
}

static void *fetched(krill_context *context, int64_t count, size_t size, const void *from) {
    void *copy = scratch_with(count + 1, size, NULL);
    if (count > 0) EXPECT_SUCCESS(krill_fetch(context, copy, from, (size_t)count * size));
    return copy;
}

/* Not mutual, and the last rank wants nothing. */
static bool wants(int rank, int64_t item) {
    const bool is_own =
        item >= first_row(GAPPY, ITEMS, rank) && item < first_row(GAPPY, ITEMS, rank + 1);
    return !is_own && rank != rank_count() - 1 && (item + rank) % (rank % 3 + 2) == 0;
}

/* Gives the global number of each local item. */
static int64_t *make_halo(krill_context *context, krill_halo *halo) {
    krill_partition partition;
    const int64_t first = first_row(GAPPY, ITEMS, this_rank());
    int64_t count = first_row(GAPPY, ITEMS, this_rank() + 1) - first;
    ALL_SUCCEED(krill_make_partition(context, count, &partition));
    ALL(partition.first == first && partition.total == ITEMS);
    int64_t *numbers = SCRATCH(int64_t, ITEMS);
    for (int64_t i = 0; i < count; i++) numbers[i] = first + i;
    for (int64_t item = 0; item < ITEMS; item++)
        if (wants(this_rank(), item)) numbers[count++] = item;
    const int64_t ghosts = count - partition.count;
    const int64_t *wanted = sent_in(context, ghosts, sizeof *numbers, numbers + partition.count);
    ALL_SUCCEED(krill_make_halo_of(context, &partition, krill_global_items(ghosts, wanted),
                                   krill_borrow(context, ghosts, sizeof(int32_t)), halo));
    return numbers;
}

static void ghosts_of_any_size_arrive(const setting *s) {
    krill_context *context = context_with_ranks(s);
    if (!context) return;
    krill_halo halo;
    const int64_t *numbers = make_halo(context, &halo);
    const int64_t count = halo.partition.count + halo.ghosts;
    for (int64_t words = 1; words <= 6; words++) {
        int32_t *wanted = SCRATCH(int32_t, count * words + 1),
                *given = SCRATCH(int32_t, count * words + 1);
        for (int64_t k = 0; k < count * words; k++)
            wanted[k] = (int32_t)(numbers[k / words] * 10 + k % words);
        const size_t size = (size_t)words * sizeof *given;
        memcpy(given, wanted, (size_t)halo.partition.count * size);
        void *vector = sent_in(context, count, size, given);
        ALL_SUCCEED(krill_exchange_ghosts(context, &halo, size, vector));
        ALL(memcmp(fetched(context, count, size, vector), wanted, (size_t)count * size) == 0);
        if (words == 3 || words > 4) continue;
        vector = sent_in(context, count, size, given);
        krill_run_exchange(context, &halo, size, vector);
        ALL(memcmp(fetched(context, count, size, vector), wanted, (size_t)count * size) == 0);
    }
}

/* Their sum rounds differently in another order. */
static double share_of(int rank, int64_t item, int64_t part) {
    return 1.0 / (double)(3 + rank + 7 * item + part);
}

/* Entry j of an item's row has this column, and the value item + j. */
static int64_t column_in(int64_t item, int64_t j) {
    return (INT64_C(1) << 40) - 3 * item - j;
}

typedef struct sparse_rows {
    krill_csr pattern;
    float *values;
} sparse_rows;

static sparse_rows rows_of(krill_context *context, int64_t count, const int64_t *items) {
    int64_t *starts = SCRATCH(int64_t, count + 1),
            *columns = SCRATCH(int64_t, count * LONGEST_ROW + 1);
    float *values = SCRATCH(float, count *LONGEST_ROW + 1);
    for (int64_t i = 0; i < count; i++) {
        starts[i + 1] = starts[i] + items[i] % (LONGEST_ROW + 1);
        for (int64_t k = starts[i]; k < starts[i + 1]; k++) {
            columns[k] = column_in(items[i], k - starts[i]);
            values[k] = (float)(items[i] + k - starts[i]);
        }
    }
    const int64_t entries = starts[count];
    return (sparse_rows){{count,
                          0,
                          entries,
                          {sent_in(context, count + 1, sizeof *starts, starts), true, 0},
                          {sent_in(context, entries, sizeof *columns, columns), true, 0}},
                         sent_in(context, entries, sizeof *values, values)};
}

static bool same_arrays(krill_context *context, int64_t count, size_t size, const void *a,
                        const void *b) {
    return memcmp(fetched(context, count, size, a), fetched(context, count, size, b),
                  (size_t)count * size) == 0;
}

/* The rows of the `given` items go over the halo, and those of the `due` ones must arrive. */
static bool rows_arrive(krill_context *context, const krill_halo *halo, int64_t count,
                        const int64_t *given, const int64_t *due) {
    const sparse_rows own = rows_of(context, count, given),
                      wanted = rows_of(context, halo->ghosts, due);
    const krill_csr *b = &wanted.pattern;
    krill_csr a;
    krill_halo of_entries;
    ALL_SUCCEED(krill_fetch_ghost_rows(context, halo, &own.pattern, KRILL_GLOBAL, &a, &of_entries));
    float *values = krill_borrow(context, a.entries, sizeof *values);
    ALL_SUCCEED(krill_exchange_items(context, &of_entries, sizeof *values, own.values, values));
    return a.rows == b->rows && a.entries == b->entries &&
           same_arrays(context, a.rows + 1, sizeof(int64_t), a.row_start.data, b->row_start.data) &&
           same_arrays(context, a.entries, sizeof(int64_t), a.columns.data, b->columns.data) &&
           same_arrays(context, a.entries, sizeof *values, values, wanted.values);
}

static void sparse_rows_travel_both_ways(const setting *s) {
    krill_context *context = context_with_ranks(s);
    if (!context) return;
    krill_halo halo;
    const int64_t *numbers = make_halo(context, &halo);
    const int64_t owned = halo.partition.count;
    ALL(rows_arrive(context, &halo, owned, numbers, numbers + owned));

    const int32_t *sent = fetched(context, halo.sent, sizeof *sent, halo.sent_items);
    int64_t *due = SCRATCH(int64_t, halo.sent + 1);
    for (int64_t k = 0; k < halo.sent; k++) due[k] = numbers[sent[k]];
    const krill_halo back = krill_reversed(&halo);
    ALL(rows_arrive(context, &back, owned + halo.ghosts, numbers, due));
}

static void ghosts_are_added_to_their_owners(const setting *s) {
    krill_context *context = context_with_ranks(s);
    if (!context) return;
    krill_halo halo;
    const int64_t *numbers = make_halo(context, &halo);
    const int64_t owned = halo.partition.count, count = owned + halo.ghosts;
    double *parts = SCRATCH(double, count + 1);
    for (int64_t i = 0; i < count; i++) parts[i] = (double)((this_rank() + 1) * numbers[i]);
    double *vector = sent_in(context, count, sizeof *parts, parts);
    krill_summation summation;
    ALL_SUCCEED(krill_plan_summation(context, &halo, &summation));
    krill_begin_summation(context, &halo, sizeof *vector, vector + owned);
    krill_end_summation(context, &halo, &summation, KRILL_REAL64, vector);
    const double *sums = fetched(context, owned, sizeof *sums, vector);
    for (int64_t i = 0; i < owned; i++)
        for (int r = 0; r < rank_count(); r++)
            parts[i] += wants(r, numbers[i]) ? (double)((r + 1) * numbers[i]) : 0;
    ALL(memcmp(sums, parts, (size_t)owned * sizeof *sums) == 0);
}

static void small_shares_go_to_fewer_ranks(const setting *s) {
    krill_context *context = context_with_ranks(s);
    if (!context) return;
    const int64_t first = first_row(UNEVEN, ITEMS, this_rank());
    const int64_t count = first_row(UNEVEN, ITEMS, this_rank() + 1) - first;
    for (int64_t least = 1; least < INT64_C(2) * ITEMS; least *= 3) {
        krill_partition merged;
        ALL_SUCCEED(krill_make_partition(context, count, &merged));
        krill_agglomerate(context, least, &merged);
        ALL(merged.count == 0 || merged.count >= least || merged.count == ITEMS);
        ALL(merged.count == 0 ||
            (merged.first <= first && merged.first + merged.count >= first + count));
        ALL(least > 1 || merged.count == count);
        double total = (double)merged.count;
        ALL_SUCCEED(krill_sum_over_ranks(context, 1, &total));
        ALL(total == ITEMS &&
            (merged.count == 0 || krill_owner_of(context, &merged, merged.first) == this_rank()));
    }
}

/* Nothing here is as long as the items are many. */
static void global_numbers_pass_32_bits(const setting *s) {
    krill_context *context = context_with_ranks(s);
    if (!context) return;
    const int64_t each = INT32_MAX - 9;
    const int64_t next = (this_rank() + 1) % rank_count() * each;
    const int64_t numbers[] = {next + each - 1, this_rank() * each + 5, next, next + each - 1};
    const int32_t wanted[] = {(int32_t)each + 1, 5, (int32_t)each, (int32_t)each + 1};
    krill_partition partition;
    krill_halo halo;
    int32_t *local = krill_borrow(context, COUNT(numbers), sizeof *local);
    int64_t *global = sent_in(context, COUNT(numbers), sizeof *numbers, numbers);
    ALL_SUCCEED(krill_make_partition(context, each, &partition));
    ALL_SUCCEED(krill_make_halo_of(context, &partition, krill_global_items(COUNT(numbers), global),
                                   local, &halo));
    ALL(memcmp(fetched(context, COUNT(wanted), sizeof *local, local), wanted, sizeof wanted) == 0);
    const int32_t *sent = fetched(context, 2, sizeof *sent, halo.sent_items);
    ALL(halo.sent == 2 && sent[0] == 0 && sent[1] == each - 1);
    global = krill_borrow(context, COUNT(numbers), sizeof *global);
    krill_change_numbering(
        context, (krill_items){COUNT(numbers), {local, false, 0}, krill_numbering_of(&halo)},
        KRILL_GLOBAL, (krill_indices){global, true, 0});
    ALL(memcmp(fetched(context, COUNT(numbers), sizeof *global, global), numbers, sizeof numbers) ==
        0);
}

static void long_reductions_give_every_rank_the_same_bits(const setting *s) {
    krill_context *context = context_with_ranks(s);
    if (!context) return;
    enum { SUMS = 2 * KRILL_TALLY_SUMS + 1, MAXIMA = KRILL_TALLY_MAXIMA + 1 };
    double sums[SUMS];
    int64_t maxima[MAXIMA];
    for (int k = 0; k < SUMS; k++) sums[k] = share_of(this_rank(), k, 0);
    for (int k = 0; k < MAXIMA; k++) maxima[k] = k % rank_count() == this_rank() ? -k : INT64_MIN;
    ALL_SUCCEED(krill_combine_over_ranks(context, SUMS, sums, MAXIMA, maxima));
    EXPECT(is_alike(sums, sizeof sums));
    for (int k = 0; k < SUMS; k++) {
        for (int r = 0; r < rank_count(); r++) sums[k] -= share_of(r, k, 0);
        EXPECT(fabs(sums[k]) < 1e-14 && (k >= MAXIMA || maxima[k] == -k));
    }
}

static krill_status fail_on(int rank) {
    return this_rank() == rank ? KRILL_FAIL(KRILL_ERROR_VALUE, "a test on %d", rank)
                               : KRILL_SUCCESS;
}

static krill_status exchange_unless_failed(krill_context *context, const krill_halo *halo,
                                           int rank) {
    KRILL_TRY(fail_on(rank));
    void *vector = sent_in(context, ITEMS, sizeof(double), SCRATCH(double, ITEMS));
    krill_run_exchange(context, halo, sizeof(double), vector);
    krill_begin_summation(context, halo, sizeof(double), vector);
    krill_end_exchange(context);
    return krill_exchange_ghosts(context, halo, sizeof(double), vector);
}

/* The inner failure would be forgotten, were it not of the outer attempt. */
static krill_status go_on_after_failure(krill_context *context, int rank) {
    KRILL_TRY(fail_on(rank));
    (void)KRILL_TOGETHER(context, fail_on(0));
    return krill_keep_in_step(context);
}

static void attempts_end_alike_wherever_a_rank_gives_up(const setting *s) {
    krill_context *context = context_with_ranks(s);
    if (!context) return;
    krill_halo halo;
    make_halo(context, &halo);
    for (int rank = 0; rank < rank_count(); rank++)
        ALL_FAIL(KRILL_TOGETHER(context, exchange_unless_failed(context, &halo, rank)),
                 KRILL_ERROR_VALUE, text("rank %d: a test", rank));
    ALL_SUCCEED(KRILL_TOGETHER(context, exchange_unless_failed(context, &halo, -1)));
    ALL_SUCCEED(KRILL_TOGETHER(context, go_on_after_failure(context, -1)));
    ALL_FAIL(KRILL_TOGETHER(context, go_on_after_failure(context, 1)), KRILL_ERROR_VALUE,
             "rank 1: a test");
}

int halo_tests(const test **tests) {
    static const test table[] = {
        TEST(ghosts_of_any_size_arrive, ONE_SETTING),
        TEST(sparse_rows_travel_both_ways, ONE_SETTING),
        TEST(ghosts_are_added_to_their_owners, ONE_SETTING),
        TEST(small_shares_go_to_fewer_ranks, ONE_SETTING),
        TEST(global_numbers_pass_32_bits, ONE_SETTING),
        TEST(long_reductions_give_every_rank_the_same_bits, ONE_SETTING),
        TEST(attempts_end_alike_wherever_a_rank_gives_up, ONE_SETTING),
    };
    *tests = table;
    return COUNT(table);
}
