#include "kernels/runtime/cpu/loops.h"

#include "kernels/runtime/cpu/team.h"
#include "kernels/runtime/steps.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Waking 16 threads takes about 12 microseconds, which is what one takes for this many rows of a
 * step in an iteration. */
enum { SHORTEST_PIECE = 8 * KRILL_WINDOW, MOST_SERIAL_ITEMS = 6 * SHORTEST_PIECE };

void krill_cpu_report(krill_maxima *to, const krill_maxima *maxima) {
    for (int32_t slot = 0; to && slot < KRILL_MAXIMA; slot++)
        note_largest(to, slot, maxima->slot[slot]);
}

void krill_cpu_add_lanes(const krill_lanes *lanes, krill_totals *totals) {
    for (int32_t lane = 0; lane < KRILL_LANES; lane++)
        for (int32_t s = 0; s < KRILL_SUMS; s++) totals->sums[s] += lanes->sums[s][lane];
}

void krill_cpu_clear_lanes(krill_lane_totals *all) {
    *all = (krill_lane_totals){.maxima = {{0}}};
}

/* What is kept of each piece is little, since it lies on the caller's stack. */
typedef struct shared_loop {
    krill_piece_work *work;
    const void *args;
    int64_t items, length; /* of the loop and of a piece */
    int32_t count;
    char *tables; /* null, or those of each thread */
    bool is_taken[KRILL_MAX_PIECES];
    double sums[KRILL_MAX_PIECES][KRILL_SUMS];
} shared_loop;

/* What one thread has done. */
typedef struct worker {
    void *tables;
    krill_maxima maxima;
    int64_t items;
} worker;

static void run_piece(shared_loop *loop, int32_t p, worker *self) {
    krill_piece piece = {.number = p,
                         .begin = p * loop->length,
                         .end = smaller((p + 1) * loop->length, loop->items),
                         .tables = self->tables};
    loop->work(loop->args, &piece);
    for (int32_t s = 0; s < KRILL_SUMS; s++) loop->sums[p][s] = piece.totals.sums[s];
    krill_cpu_report(&self->maxima, &piece.totals.maxima);
    self->items += piece.end - piece.begin;
}

static bool take_piece(shared_loop *loop, int32_t p, worker *self) {
    bool *is_taken = &loop->is_taken[p];
    if (__atomic_load_n(is_taken, __ATOMIC_RELAXED) ||
        __atomic_test_and_set(is_taken, __ATOMIC_RELAXED))
        return false;
    run_piece(loop, p, self);
    return true;
}

/* A thread starts at the same place in every loop, so its data stay near it. Cores differ in speed,
 * so it then goes backwards through what the others have not reached, unless the loop is so short
 * that their caches hold that. */
static void take_share(shared_loop *loop, int32_t thread, int32_t threads, worker *self) {
    const int32_t count = loop->count;
    const int32_t first = (int32_t)krill_start_of_share(count, thread, threads);
    if (count <= KRILL_MAX_PIECES / 2) {
        for (int32_t p = first; p * threads < count * (thread + 1); p++) run_piece(loop, p, self);
        return;
    }
    for (int32_t p = first; p < count && take_piece(loop, p, self);) p++;
    for (int32_t back = 1; back <= count; back++)
        take_piece(loop, (first + count - back) % count, self);
}

static void work_in_team(void *shared, krill_team_member *member) {
    shared_loop *loop = shared;
    worker self = {
        .tables = loop->tables ? loop->tables + (size_t)member->thread * KRILL_TABLE_BYTES : NULL};
    take_share(loop, member->thread, member->threads, &self);
    member->share = (double)self.items / (double)loop->items;
    member->maxima = self.maxima;
}

static krill_totals run_loop(shared_loop *loop, bool in_parallel) {
    krill_totals totals = {.sums = {0}};
    if (in_parallel) {
        totals.maxima = krill_run_team(work_in_team, loop);
    } else {
        worker self = {.tables = loop->tables};
        for (int32_t p = 0; p < loop->count; p++) run_piece(loop, p, &self);
        totals.maxima = self.maxima;
    }
    for (int32_t p = 0; p < loop->count; p++)
        for (int32_t s = 0; s < KRILL_SUMS; s++) totals.sums[s] += loop->sums[p][s];
    return totals;
}

/* Returns whether threads are to share it. */
static bool cut_loop(int64_t items, int64_t length, krill_piece_work *work, const void *args,
                     shared_loop *loop) {
    loop->work = work;
    loop->args = args;
    loop->items = items;
    loop->length = length;
    loop->count = items > 0 ? (int32_t)((items + length - 1) / length) : 0;
    loop->tables = NULL;
    memset(loop->is_taken, 0, sizeof loop->is_taken);
    return loop->count > 1 && krill_team_size() > 1;
}

static krill_totals run_pieces(int64_t count, int64_t length, bool in_parallel,
                               krill_piece_work *work, const void *args) {
    shared_loop loop;
    const bool is_shared = cut_loop(count, length, work, args, &loop);
    return run_loop(&loop, is_shared && in_parallel && krill_team_pays());
}

krill_totals krill_cpu_run(int64_t count, krill_piece_work *work, const void *args) {
    const int64_t windows_each = count / ((int64_t)KRILL_MAX_PIECES * KRILL_WINDOW) + 1;
    return run_pieces(count, larger(windows_each * KRILL_WINDOW, SHORTEST_PIECE),
                      count > MOST_SERIAL_ITEMS, work, args);
}

int32_t krill_cpu_pieces_for(int64_t items) {
    if (items <= MOST_SERIAL_ITEMS) return 1;
    return (int32_t)smaller(items / SHORTEST_PIECE + 1, KRILL_MAX_PIECES);
}

krill_totals krill_cpu_share(int64_t count, int32_t pieces, krill_piece_work *work,
                             const void *args) {
    return run_pieces(count, (count + pieces - 1) / pieces, true, work, args);
}

/* A kernel cannot fail, so with no memory it waits for the one set of tables that is always there.
 */
krill_totals krill_cpu_share_with_tables(int64_t count, int32_t pieces, krill_piece_work *work,
                                         const void *args) {
    static _Alignas(KRILL_CACHE_LINE) char last_resort[KRILL_TABLE_BYTES];
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    shared_loop loop;
    const bool is_shared =
        cut_loop(count, (count + pieces - 1) / pieces, work, args, &loop) && krill_team_pays();
    char *tables = malloc((size_t)(is_shared ? krill_team_size() : 1) * KRILL_TABLE_BYTES);
    if (!tables) (void)pthread_mutex_lock(&lock);
    loop.tables = tables ? tables : last_resort;
    const krill_totals totals = run_loop(&loop, is_shared && tables);
    if (!tables) (void)pthread_mutex_unlock(&lock);
    free(tables);
    return totals;
}

krill_totals krill_cpu_split(int64_t count, int64_t items, krill_piece_work *work,
                             const void *args) {
    const int32_t pieces = (int32_t)smaller(krill_cpu_pieces_for(items), krill_team_size());
    return krill_cpu_share(count, pieces, work, args);
}

void krill_cpu_find(int64_t count, krill_piece_work *work, const void *args, krill_maxima *to) {
    const krill_totals totals = krill_cpu_run(count, work, args);
    krill_cpu_report(to, &totals.maxima);
}

void krill_cpu_reduce(int64_t count, krill_piece_work *work, const void *args,
                      const krill_outcome *outcome) {
    if (has_halted(outcome)) return;
    const krill_totals totals = krill_cpu_run(count, work, args);
    for (int32_t s = 0; outcome->sums && s < KRILL_SUMS; s++) outcome->sums[s] = totals.sums[s];
    if (outcome->krylov) run_step(outcome->krylov, outcome->step, totals.sums);
}

bool krill_cpu_has_uneven_rows(const krill_csr *pattern) {
    enum { SAMPLES = 32 };
    if (pattern->rows < 2) return false;
    int32_t changes = 0;
    for (uint64_t s = 0; s < SAMPLES; s++) {
        const int64_t row = (int64_t)(mix_bits(s + 1) % (uint64_t)(pattern->rows - 1));
        changes += span_of(pattern, row).length != span_of(pattern, row + 1).length;
    }
    return changes > SAMPLES / 2;
}
