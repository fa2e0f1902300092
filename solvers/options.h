/* The options of a solver. solvers/system/option_table.c gives their keys. */
#ifndef KRILL_SOLVERS_OPTIONS_H
#define KRILL_SOLVERS_OPTIONS_H

#include "kernels/krylov/recycle.h"
#include "src/runtime/options.h"

/* Each enum follows its list of names. */
enum { KRILL_HIERARCHY_SINGLE = 1, KRILL_HIERARCHY_DOUBLE };
enum { KRILL_RELATIVE_TO_B, KRILL_RELATIVE_TO_R0 };
enum { KRILL_TEST_SCALED, KRILL_TEST_PLAIN };
enum { KRILL_REQUIRE_BOTH, KRILL_REQUIRE_EITHER };
enum { KRILL_REUSE_KEEP = 1, KRILL_REUSE_REFRESH, KRILL_REUSE_REBUILD };
enum { KRILL_NULLSPACE_NONE, KRILL_NULLSPACE_CONSTANT };
enum { KRILL_SHARED_PARTS, KRILL_SHARED_WHOLE };
enum { KRILL_GUESS_X, KRILL_GUESS_ZERO };
enum { KRILL_CYCLE_V, KRILL_CYCLE_W };
enum {
    KRILL_SPLIT_ADDITIVE = 1,
    KRILL_SPLIT_MULTIPLICATIVE,
    KRILL_SPLIT_SCHUR,
    KRILL_SPLIT_SADDLE,
    KRILL_SPLIT_CPR
};
enum { KRILL_SCHUR_DIAGONAL = 1, KRILL_SCHUR_EXPLICIT, KRILL_SCHUR_LSC, KRILL_SCHUR_AUGMENTED };

/* A value for each of the finest levels. The last one holds for all below. */
enum { KRILL_LISTED_LEVELS = 8 };
typedef struct krill_by_level {
    int64_t count; /* 0 until it is set */
    double values[KRILL_LISTED_LEVELS];
} krill_by_level;

static inline double krill_at_level(const krill_by_level *list, int32_t level, double unset) {
    return list->count == 0 ? unset : list->values[level < list->count ? level : list->count - 1];
}

/* It has no padding. */
typedef struct krill_multigrid_options {
    krill_by_level coarsening, threshold, smoother, degree, cycle;
    int64_t coarsest;
    int32_t coarse, hierarchy;
} krill_multigrid_options;

/* Nor has this. */
typedef struct krill_split_options {
    krill_by_level fields; /* of each unknown of a node */
    int32_t split, schur;
} krill_split_options;

enum { KRILL_NESTED_SIZE = 1024 };

typedef struct krill_options {
    krill_context_options common;
    int32_t method, precond; /* KRILL_AUTO, or a place in the list of their descriptors */
    int32_t guess, norm, relative_to, test, require, reuse, nullspace, ordering, shared_b;
    double rtol; /* negative until set: the default depends on the precision */
    double atol, dxtol, divtol, modified;
    double fill, drop; /* negative until set */
    int64_t minit, maxit;
    int64_t restart, block, recycle, factor_memory; /* negative until set */
    krill_multigrid_options amg;
    krill_split_options split;
    char nested[KRILL_NESTED_SIZE]; /* the words for nested solvers, a line each, with prefixes */
} krill_options;

static inline krill_options krill_default_options(void) {
    return (krill_options){.common = {.device = -1},
                           .rtol = -1,
                           .fill = -1,
                           .drop = -1,
                           .maxit = 10000,
                           .restart = -1,
                           .block = -1,
                           .recycle = -1,
                           .factor_memory = -1,
                           .amg = {.coarsest = 100}};
}

static inline int64_t krill_recycle_of(const krill_options *options) {
    if (options->recycle >= 0) return options->recycle;
    return options->guess == KRILL_GUESS_X ? KRILL_USUALLY_RECYCLED : 0;
}

static inline int64_t krill_block_of(const krill_options *options) {
    return options->block > 0 ? options->block : 1;
}

#endif
