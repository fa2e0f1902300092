/* The model problems that krill-solve, the tests and the benchmark share. */
#ifndef KRILL_EXAMPLES_MODEL_PROBLEMS_H
#define KRILL_EXAMPLES_MODEL_PROBLEMS_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A system in host memory: 0-based CSR with sorted rows, and b = A * solution. */
typedef struct model_problem {
    int64_t rows, entries;
    int32_t *row_start, *columns;
    double *values, *solution, *b;
    int32_t block;       /* unknowns to a node */
    double *coordinates; /* x, y and z of each node of an elastic body, else null */
} model_problem;

/* Whether `spec` starts with the name of a model problem and a colon, as "diffusion7:128" does. */
bool model_problem_is_named(const char *spec);

/* Builds the problem. Returns null, or a text that says why it could not. */
const char *model_problem_create(const char *spec, model_problem *problem);

void model_problem_destroy(model_problem *problem);

#ifdef __cplusplus
}
#endif

#endif
