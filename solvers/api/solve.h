/* The steps of a solve with the caller's arrays. */
#ifndef KRILL_SOLVERS_API_SOLVE_H
#define KRILL_SOLVERS_API_SOLVE_H

#include "solvers/solve/report.h"

/* A call's two vectors, and what its messages call them. One array may serve as both. */
typedef struct krill_vector_pair {
    const krill_array *in, *out;
    const char *in_name, *out_name;
    void *staged_in, *staged_out;
    bool multiplies; /* if not, `in` is like b and `out` like x */
} krill_vector_pair;

/* One solve. The columns of solve_many are not steps of one sequence, so they recycle nothing. */
typedef struct krill_request {
    int32_t operation;
    bool recycles;
} krill_request;

bool krill_overlap(const void *a, const void *b, size_t bytes);

krill_status krill_stage_pair(const krill_system *system, bool reads_out, krill_vector_pair *pair);

/* Solves a problem on the staged pair, gives x back, and reports the time since it `began`. */
krill_status krill_finish_solve(krill_system *system, int32_t operation, krill_problem *problem,
                                const krill_vector_pair *pair, double began, krill_report *report);

/* A whole call. */
krill_status krill_solve_one(krill_system *system, krill_request asked, const krill_array *b,
                             const krill_array *x, krill_report *report);

#endif
