/* Triangular solves. The CPU sweeps runs of rows in their own order. A GPU first sorts them by
 * level, the length of the longest chain of rows that each depends on, and cuts that order into
 * tiles. */
#ifndef KRILL_KERNELS_FACTOR_TRIANGULAR_H
#define KRILL_KERNELS_FACTOR_TRIANGULAR_H

#include "kernels/runtime/task_graph.h"
#include "kernels/runtime/types.h"

/* A block has KRILL_TILE threads. A row gets as many of them as it takes, up to KRILL_TILE_LANES,
 * to leave each with KRILL_TILE_DEPTH entries, which it holds in registers while it waits. */
enum { KRILL_TILE = 256, KRILL_TILE_LANES = 32, KRILL_TILE_DEPTH = 4 };

/* The rows that a block solves together: a part of one level, or several whole ones. A row's place
 * is its number in the sorted order. Entry j of thread t is at offset + j rows lanes + t. */
typedef struct krill_tile {
    int64_t offset;
    int32_t first; /* place */
    int32_t gate;  /* a place a few levels back, or -1: until that is solved, waiting is futile */
    int32_t depth; /* entries for each thread */
    int32_t first_level;
    int16_t rows, levels, lane_bits;
} krill_tile;

/* The tiles of one launch, where launches keep the order: those of one wide level, or a chain of
 * narrow levels that one block takes in turn. */
typedef struct krill_tile_range {
    int32_t begin, end;
    bool is_chain;
} krill_tile_range;

typedef struct krill_schedule {
    int32_t tile_count, range_count;
    krill_tile *tiles;
    krill_tile_range *ranges;   /* in host memory */
    int32_t *row_at, *level_at; /* by place */
} krill_schedule;

/* The entries of an assembly's pattern on one side of the diagonal, in the columns below `rows`.
 * Counting puts each row's length, and a last zero, in the row starts of `part`. Once those are
 * summed, locating says where in the pattern each entry of the part is. */
typedef struct krill_count_part_args {
    krill_csr pattern, part;
    bool is_upper;
    krill_indices source;
} krill_count_part_args;
typedef krill_count_part_args krill_locate_part_args;

/* The rows of `level` are at [begin, end) in the queue, and those of the next up to `tail`. */
typedef struct krill_frontier {
    uint32_t begin, end, tail, level, arrived;
} krill_frontier;

/* Kahn's topological sort. Starting needs a zeroed frontier. Each advance ends at least one level,
 * until all rows are in the queue. */
typedef struct krill_start_levels_args {
    krill_csr pattern, dependents; /* a strict triangle, and its transpose */
    int32_t *unsolved, *queue;     /* scratch */
    krill_frontier *frontier;
    int32_t *level;
    int32_t *size; /* the bits that count the threads which would hold the row in registers */
} krill_start_levels_args;
typedef krill_start_levels_args krill_advance_levels_args;

/* The same results from the schedule of the transpose, whose levels serve in reverse. */
typedef struct krill_mirror_levels_args {
    krill_csr pattern;
    krill_schedule mirror;
    int32_t *level, *size;
} krill_mirror_levels_args;

/* Consecutive places of one level and size. */
typedef struct krill_row_run {
    int32_t first, level, longest;
} krill_row_run;

/* Marking sets `number` to 1 where a run starts, and inverts the order. Once the marks are summed,
 * listing fills the zeroed runs. */
typedef struct krill_mark_runs_args {
    krill_csr pattern;
    const int32_t *row_at, *level_at, *size_at;
    int32_t *place_of;
    int64_t *number;
    krill_row_run *runs;
} krill_mark_runs_args;
typedef krill_mark_runs_args krill_list_runs_args;

/* Gives each entry of a tile the place of its column and its number in the pattern. Padding is left
 * as it is. */
typedef struct krill_pack_tiles_args {
    krill_csr pattern;
    bool is_upper;
    krill_schedule schedule;
    const int32_t *place_of;
    int32_t *places;
    krill_indices source;
} krill_pack_tiles_args;

/* A back end that sweeps has just the first three, and any other all but the first. */
typedef struct krill_triangular_kernels {
    int32_t (*threads)(void);
    KRILL_KERNEL(count_part);     /* over rows + 1 */
    KRILL_KERNEL(locate_part);    /* over rows */
    KRILL_KERNEL(start_levels);   /* over rows */
    KRILL_KERNEL(advance_levels); /* over rows, at most */
    KRILL_KERNEL(mirror_levels);  /* over places */
    KRILL_KERNEL(mark_runs);      /* over places */
    KRILL_KERNEL(list_runs);      /* over places */
    KRILL_KERNEL(pack_tiles);     /* over KRILL_TILE times the tiles */
    bool prefers_flags;
} krill_triangular_kernels;

/* x_i = (b_i - the sum of t_ij x_j) times the inverse diagonal, unless that is null. */
typedef struct krill_sweep_args {
    krill_csr pattern;
    bool is_upper;
    krill_task_graph tasks; /* of the rows, in the order of the sweep */
    const void *values, *inverse_diagonal, *b;
    void *x;
    const int32_t *skip;
} krill_sweep_args;

/* A triangle as its tiles hold it. */
typedef struct krill_tiled_triangle {
    krill_schedule schedule;
    int32_t *places; /* -1 for padding */
    void *values, *inverse_diagonal;

    /* x by place. With a ticket there are two such vectors, which start with all bits set to mean
     * "not solved". Each solve fills one and clears the other. */
    void *solved;

    /* Null for a launch per range. Otherwise twice the next tile, plus the vector to fill. */
    unsigned long long *ticket;
} krill_tiled_triangle;

/* The same solve. Place p takes b[from[p]] and gives x[to[p]], or x[p] if `to` is null. */
typedef struct krill_tile_operands {
    const int32_t *from, *to;
    const void *b;
    void *x;
    const int32_t *skip;
} krill_tile_operands;

/* Operands that are `stored` in the back end's memory can change between launches of a graph. */
typedef struct krill_solve_tiles_args {
    krill_tiled_triangle triangle;
    krill_tile_operands given;
    const krill_tile_operands *stored; /* null for those given */
} krill_solve_tiles_args;

/* A back end has one of the two. */
typedef struct krill_triangular_values_kernels {
    KRILL_KERNEL(sweep);       /* over rows */
    KRILL_KERNEL(solve_tiles); /* over rows */
} krill_triangular_values_kernels;

#endif
