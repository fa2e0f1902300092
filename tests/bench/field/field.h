/* The field systems, which generate.py writes: the benchmarks' cases, and a reader. */
#ifndef KRILL_TESTS_BENCH_FIELD_FIELD_H
#define KRILL_TESTS_BENCH_FIELD_FIELD_H

#include "examples/model_problems.h"

#include <krill.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { FIELD_MOST_SEED = 99, FIELD_MOST_ITERATIONS = 3000 };

/* A row of cases.inc. */
typedef struct field_case {
    const char *family;
    double unknowns;                 /* the size at which the times were taken */
    bool with_coordinates;           /* whether Krill gets them, with `precond=amg` and `block` */
    double hypre_setup, hypre_solve; /* of its setting with the least total */
    double hypre_fastest_solve;      /* of any setting */
    double first_setup;              /* Krill's, when the bars were set */
    double most_total, most_memory, most_iterations;
} field_case;

extern const field_case field_cases[];
extern const int field_case_count;

bool field_is_family(const char *name);

/* Whether the case is of one of the families, where none stands for all. */
bool field_is_wanted(const field_case *goal, int count, const char *const *families);

/* One subfolder of `folder`, or with no family, `folder` itself. */
typedef struct field_source {
    const char *folder, *family;
    double unknowns;
    int seed;
} field_source;

typedef struct field_traits {
    bool is_symmetric;
    bool is_singular; /* the constants are its null space */
} field_traits;

bool field_is_present(const field_source *source);

/* Returns null, or a text that says why it could not read and lasts until the next call. The
 * problem has no `solution`, and is for model_problem_destroy. */
const char *field_read(const field_source *source, model_problem *problem, field_traits *traits);

/* Gives the solver the places of the problem's nodes. */
krill_status field_set_coordinates(krill_solver *solver, const model_problem *problem);

#ifdef __cplusplus
}
#endif

#endif
