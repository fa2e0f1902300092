/* A solver beside the matrix that it should hold. Every call made through it runs with
 * floating-point traps on and must leave its input alone, and every report is checked against a
 * residual computed here. */
#ifndef KRILL_TESTS_SOLVER_TRIAL_H
#define KRILL_TESTS_SOLVER_TRIAL_H

#include "tests/support/families.h"
#include "tests/support/runner.h"
#include "tests/support/traps.h"

/* `rows` holds row starts for CSR, and row indices for COO. */
typedef struct matrix_arrays {
    krill_array rows, columns, values;
} matrix_arrays;

/* Both keep the entries' order, CSR within each row. */
matrix_arrays csr_arrays(const setting *s, const matrix *a);
matrix_arrays coo_arrays(const setting *s, const matrix *a);

typedef struct trial {
    const setting *s;
    krill_solver *solver;
    const matrix *a;   /* as the setting's type holds it */
    bool coo;          /* whether setup and update take coordinate entries */
    double rtol, atol; /* as the options gave them, if written plainly */
    int32_t norm;      /* likewise: a krill_norm_kind */
    bool relative_to_r0, takes_either;
    int64_t null_count; /* for the test to set */
    const number *null_vectors;
    krill_report report;
    krill_array x; /* from the latest solve */
} trial;

/* Every method with every preconditioner, as options. Those of CG come first. */
enum { CG_PAIRINGS = 2, PAIRINGS = 4 };
extern const char *const pairings[PAIRINGS];

/* A small run takes only the first and the last, which still has each method and preconditioner. */
int next_pairing(int pairing);

bool on_gpu(const setting *s);

/* Whether the build has the direct solver. If not, the second makes the current test a skip, or
 * with KRILL_TEST_REQUIRE_DIRECT a failure. */
bool has_direct(void);
bool needs_direct(void);

/* The status of a call made with traps on. Its arguments must need no floating-point arithmetic. */
#define TRAPPED(call) (traps_on(), after_traps(call))
krill_status after_traps(krill_status status);

/* `options` after the setting's back end and base. */
const char *options_for(const setting *s, const char *options);

/* Not yet set up. */
trial *new_trial(const setting *s);

krill_status try_setup(trial *t, const matrix *a, const char *options);
krill_status try_update(trial *t, const matrix *a, const char *options);
krill_status try_configure(trial *t, const char *options);

/* Tells the trial of a matrix that the test itself gave to the solver. */
void note_matrix(trial *t, const matrix *a);

/* A new trial, whose setup must succeed. */
trial *set_up(const setting *s, const matrix *a, const char *options);
trial *set_up_coo(const setting *s, const matrix *a, const char *options);

/* Solves with new arrays for b and x, and returns the reason. A null guess is zero. */
krill_reason solve(trial *t, const number *b, const number *guess);

krill_reason solve_transposed(trial *t, int32_t operation, const number *b, const number *guess);

/* What krill_solver_multiply or krill_solver_precondition makes of x. */
number *applied(trial *t, krill_status (*call)(krill_solver *, krill_array, krill_array),
                const number *x);

/* Notes the matrix, and tells whether the solver multiplies by it and solves with it. */
bool has_elements(trial *t, const matrix *a);

/* Checks a report on the trial's matrix against the caller's b, guess and x. */
void check_report(const trial *t, const krill_report *report, const number *b, const number *guess,
                  const number *x);

/* Whether the latest x is as near to `wanted` as rtol implies, given a bound on the condition
 * number. */
bool x_is_near(const trial *t, const number *wanted, double condition);

/* Whether a solve for b = A * wanted converges, to within x_is_near for a condition of 100. */
bool finds(trial *t, const number *wanted, const number *guess);

/* Whether a solve from zero converges, for a hashed b. */
bool converges(trial *t);

/* Whether the latest report names this method and preconditioner. */
bool ran(const trial *t, const char *method, const char *precond);

/* with_values and hashed_vector, real or complex as the setting is. */
matrix *filled(const setting *s, const matrix *pattern, symmetry kind);
number *vector_for(const setting *s, int64_t n, uint64_t seed);

#endif
