/* The loops that turn the shared bodies into CPU kernels. */
#ifndef KRILL_KERNELS_RUNTIME_CPU_LOOPS_H
#define KRILL_KERNELS_RUNTIME_CPU_LOOPS_H

#include "kernels/runtime/teams.h"

typedef struct krill_totals {
    double sums[KRILL_SUMS];
    krill_maxima maxima;
} krill_totals;

/* One of the pieces that a loop is cut into, and what that piece adds up. */
typedef struct krill_piece {
    int32_t number;
    int64_t begin, end;
    krill_totals totals;
    void *tables; /* null, or KRILL_TABLE_BYTES to work in */
} krill_piece;

enum { KRILL_MAX_PIECES = 256, KRILL_CACHE_LINE = 64, KRILL_TABLE_BYTES = 172 << 10 };

typedef void krill_piece_work(const void *args, krill_piece *piece);

/* Cuts [0, count) into pieces, works on them in parallel, and combines their totals in order. The
 * cuts depend on `count` alone and fall on multiples of KRILL_WINDOW, so the number of threads
 * never changes a bit of the result. */
krill_totals krill_cpu_run(int64_t count, krill_piece_work *work, const void *args);

/* The same, in at most so many pieces, cut anywhere: for items that are each much work. */
krill_totals krill_cpu_share(int64_t count, int32_t pieces, krill_piece_work *work,
                             const void *args);

/* The same, for pieces whose tables are too large for a thread's stack. */
krill_totals krill_cpu_share_with_tables(int64_t count, int32_t pieces, krill_piece_work *work,
                                         const void *args);

/* The same, in a piece for each thread: for work that gains from long pieces, and whose results do
 * not depend on the cuts. It equals so many ordinary `items`. */
krill_totals krill_cpu_split(int64_t count, int64_t items, krill_piece_work *work,
                             const void *args);

/* The number of pieces that suits work equal to so many ordinary items: one, unless threads pay. */
int32_t krill_cpu_pieces_for(int64_t items);

/* Adds maxima to those at `to`, unless that is null. */
void krill_cpu_report(krill_maxima *to, const krill_maxima *maxima);

/* Runs a reduction, unless its iteration has halted, and concludes it as the outcome says. */
void krill_cpu_reduce(int64_t count, krill_piece_work *work, const void *args,
                      const krill_outcome *outcome);

/* Runs a loop that finds maxima, and adds them to those at `to`, unless that is null. */
void krill_cpu_find(int64_t count, krill_piece_work *work, const void *args, krill_maxima *to);

/* Defines the table entry `name`, which runs a statement on `count` and `args`. */
#define KRILL_CPU_KERNEL(name, statement)                                                          \
    static void name(krill_backend *backend, int64_t count, const krill_##name##_args *args) {     \
        (void)backend;                                                                             \
        statement;                                                                                 \
    }

/* Defines name_piece, which runs `call` for each item `i`, in a second copy if `usual` may be
 * false. The copies `args` and `totals` tell the compiler that no store changes them. */
#define KRILL_CPU_LOOP(name, usual, call)                                                          \
    static void name##_piece(const void *shared, krill_piece *piece) {                             \
        const krill_##name##_args args = *(const krill_##name##_args *)shared;                     \
        krill_totals totals = piece->totals;                                                       \
        KRILL_CPU_EITHER(usual,                                                                    \
                         for (int64_t i = piece->begin, end = piece->end; i < end; i++)(call))     \
        piece->totals = totals;                                                                    \
    }

/* The same for each entry `i`, which is in the row `row` of args.pattern. */
#define KRILL_CPU_ENTRY_LOOP(name, call)                                                           \
    static void name##_piece(const void *shared, krill_piece *piece) {                             \
        const krill_##name##_args args = *(const krill_##name##_args *)shared;                     \
        krill_totals totals = piece->totals;                                                       \
        for (int64_t i = piece->begin, last = piece->end, row = row_of_entry(&args.pattern, 0, i); \
             i < last; row++) {                                                                    \
            const int64_t end = end_within(&args.pattern, row, last);                              \
            for (; i < end; i++) (call);                                                           \
        }                                                                                          \
        piece->totals = totals;                                                                    \
    }

/* The last row takes whatever is left. */
KRILL_BODY int64_t end_within(const krill_csr *pattern, int64_t row, int64_t last) {
    return row + 1 < pattern->rows ? smaller(index_at(pattern->row_start, row + 1), last) : last;
}

/* These define the kernel `name` from the body name_at, as the GPU's templates do. */
#define KRILL_CPU_EACH(name)                                                                       \
    KRILL_CPU_LOOP(name, true, name##_at(&args, i))                                                \
    KRILL_CPU_KERNEL(name, krill_cpu_run(count, name##_piece, args))

#define KRILL_CPU_MAX(name)                                                                        \
    KRILL_CPU_LOOP(name, true, name##_at(&args, i, &totals.maxima))                                \
    KRILL_CPU_KERNEL(name, krill_cpu_find(count, name##_piece, args, args->maxima))

#define KRILL_CPU_SUM(name)                                                                        \
    KRILL_CPU_LOOP(name, true, name##_at(&args, i, totals.sums))                                   \
    KRILL_CPU_KERNEL(name, krill_cpu_reduce(count, name##_piece, args, &args->outcome))

#define KRILL_CPU_EACH_TEAM(name)                                                                  \
    KRILL_CPU_LOOP(name, true, name##_at(&args, i, KRILL_ONE_LANE))                                \
    KRILL_CPU_KERNEL(name, krill_cpu_run(count, name##_piece, args))

#define KRILL_CPU_EACH_ENTRY(name)                                                                 \
    KRILL_CPU_ENTRY_LOOP(name, name##_at(&args, row, i))                                           \
    KRILL_CPU_KERNEL(name, krill_cpu_run(count, name##_piece, args))

/* A WIDE function has a copy for each instruction set, of which the loader picks one. Sanitizers
 * start too late for the loader. GCC 12 fuses the multiplications and additions of a complex
 * product wherever it can, so those types stop at AVX2. A FUSING function calls fma, and has no
 * such product. A plain function that a wide one calls is NARROW: if GCC could see into it, it
 * would leave the upper halves of the registers in use, which makes Intel's processors run plain
 * code at half speed. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__NVCOMPILER) &&  \
    !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define KRILL_CPU_NARROW __attribute__((noipa))
#define runs_on_amd() __builtin_cpu_is("amd")
#define CLONED_FOR(...) __attribute__((target_clones(__VA_ARGS__, "default")))
#else
#define KRILL_CPU_NARROW
#define runs_on_amd() false
#define CLONED_FOR(...)
#endif
#if defined(KRILL_IS_COMPLEX) && KRILL_IS_COMPLEX
#define KRILL_CPU_WIDE CLONED_FOR("avx2")
#else
#define KRILL_CPU_WIDE CLONED_FOR("avx512f", "avx2")
#endif
#define KRILL_CPU_FUSING CLONED_FOR("avx512f", "fma")

/* Runs the statement either way, in two copies, each of which knows the condition. */
/* NOLINTBEGIN(bugprone-macro-parentheses, bugprone-branch-clone) */
#define KRILL_CPU_EITHER(condition, ...)                                                           \
    if (condition) {                                                                               \
        __VA_ARGS__;                                                                               \
    } else {                                                                                       \
        __VA_ARGS__;                                                                               \
    }
/* NOLINTEND(bugprone-macro-parentheses, bugprone-branch-clone) */

/* Sums in so many lanes, whatever the width of the processor's vectors, so that all agree. A
 * vector of them that crossed a cache line would make a loop up to three times slower. */
enum { KRILL_LANES = 32 };
typedef struct krill_lanes {
    _Alignas(KRILL_CACHE_LINE) double sums[KRILL_SUMS][KRILL_LANES];
} krill_lanes;

/* A compiler can leave out the addition of -0, and so the sums that a body does not touch. */
#define KRILL_NO_SUMS                                                                              \
    { -0.0, -0.0, -0.0 }

KRILL_BODY void add_to_lane(krill_lanes *lanes, int64_t lane, const double *sums) {
    lanes->sums[0][lane] += sums[0];
    lanes->sums[1][lane] += sums[1];
    lanes->sums[2][lane] += sums[2];
}

void krill_cpu_add_lanes(const krill_lanes *lanes, krill_totals *totals);

/* Runs `call` for each `i` in [begin, end), which is in the lane `lane`. */
#define KRILL_CPU_LANES(begin, end, call)                                                          \
    for (int64_t first = (begin), last = (end); first < last; first += KRILL_LANES) {              \
        const int64_t width = smaller(KRILL_LANES, last - first);                                  \
        _Pragma("omp simd") for (int64_t lane = 0; lane < width; lane++) {                         \
            const int64_t i = first + lane;                                                        \
            (call);                                                                                \
        }                                                                                          \
    }

/* Sums and maxima in lanes. A body starts from its lane's maxima, so that a compiler can leave out
 * those that it does not touch. */
typedef struct krill_lane_totals {
    krill_lanes lanes;
    int64_t maxima[KRILL_MAXIMA][KRILL_LANES];
} krill_lane_totals;

KRILL_BODY krill_totals load_lane(const krill_lane_totals *all, int64_t lane) {
    krill_totals totals = {.sums = KRILL_NO_SUMS};
    KRILL_UNROLL for (int32_t slot = 0; slot < KRILL_MAXIMA; slot++) totals.maxima.slot[slot] =
        all->maxima[slot][lane];
    return totals;
}

KRILL_BODY void store_lane(krill_lane_totals *all, int64_t lane, const krill_totals *totals) {
    add_to_lane(&all->lanes, lane, totals->sums);
    KRILL_UNROLL for (int32_t slot = 0; slot < KRILL_MAXIMA; slot++) all->maxima[slot][lane] =
        totals->maxima.slot[slot];
}

/* If GCC saw the zeros, it would carry them round a loop in a way that it cannot vectorize. */
void krill_cpu_clear_lanes(krill_lane_totals *all);

KRILL_BODY void join_lanes(const krill_lane_totals *all, krill_totals *totals) {
    for (int32_t slot = 0; slot < KRILL_MAXIMA; slot++) {
        int64_t most = 0;
        for (int32_t lane = 0; lane < KRILL_LANES; lane++)
            most = larger(most, all->maxima[slot][lane]);
        note_largest(&totals->maxima, slot, most);
    }
    krill_cpu_add_lanes(&all->lanes, totals);
}

/* KRILL_CPU_LOOP for each instruction set, with `args` as a pointer. Where it is `usual`, it runs
 * in lanes, and the `variant` must be the only other test of a pointer: a masked load from null is
 * very slow. */
#define KRILL_CPU_WIDE_LOOP(name, usual, variant, call)                                            \
    KRILL_BODY krill_totals name##_item(const krill_##name##_args *args, int64_t i,                \
                                        krill_totals totals) {                                     \
        (call);                                                                                    \
        return totals;                                                                             \
    }                                                                                              \
    KRILL_BODY void name##_lane(const krill_##name##_args *args, int64_t i,                        \
                                krill_lane_totals *all, int64_t lane) {                            \
        const krill_totals totals = name##_item(args, i, load_lane(all, lane));                    \
        store_lane(all, lane, &totals);                                                            \
    }                                                                                              \
    KRILL_CPU_WIDE static void name##_piece(const void *shared, krill_piece *piece) {              \
        const krill_##name##_args args = *(const krill_##name##_args *)shared;                     \
        krill_totals totals = piece->totals;                                                       \
        if (usual) {                                                                               \
            krill_lane_totals all;                                                                 \
            krill_cpu_clear_lanes(&all);                                                           \
            KRILL_CPU_EITHER(variant, KRILL_CPU_LANES(piece->begin, piece->end,                    \
                                                      name##_lane(&args, i, &all, lane)))          \
            join_lanes(&all, &piece->totals);                                                      \
            return;                                                                                \
        }                                                                                          \
        for (int64_t i = piece->begin, end = piece->end; i < end; i++)                             \
            totals = name##_item(&args, i, totals);                                                \
        piece->totals = totals;                                                                    \
    }

/* KRILL_CPU_EACH, _MAX and _SUM for bodies that can run in lanes, and test no pointer. */
#define KRILL_CPU_WIDE_EACH(name)                                                                  \
    KRILL_CPU_WIDE static void name##_piece(const void *shared, krill_piece *piece) {              \
        const krill_##name##_args args = *(const krill_##name##_args *)shared;                     \
        KRILL_CPU_LANES(piece->begin, piece->end, name##_at(&args, i))                             \
    }                                                                                              \
    KRILL_CPU_KERNEL(name, krill_cpu_run(count, name##_piece, args))

#define KRILL_CPU_WIDE_MAX(name)                                                                   \
    KRILL_CPU_WIDE_LOOP(name, true, true, name##_at(args, i, &totals.maxima))                      \
    KRILL_CPU_KERNEL(name, krill_cpu_find(count, name##_piece, args, args->maxima))

#define KRILL_CPU_WIDE_SUM(name)                                                                   \
    KRILL_CPU_WIDE_LOOP(name, true, true, name##_at(args, i, totals.sums))                         \
    KRILL_CPU_KERNEL(name, krill_cpu_reduce(count, name##_piece, args, &args->outcome))

/* A hint, so the address need not be within the array. */
KRILL_BODY void fetch_early(const void *array, int64_t i, size_t size) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    __builtin_prefetch((const void *)((uintptr_t)array + (size_t)i * size));
}

/* Whether a sample of rows mostly differ in length from the next. It may choose between forms of a
 * loop only if they give the same bits. */
bool krill_cpu_has_uneven_rows(const krill_csr *pattern);

#endif
