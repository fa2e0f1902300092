#include "examples/krill-solve/advice.h"

#include "examples/krill-solve/facts.h"
#include "examples/krill-solve/text.h"

#include <inttypes.h>
#include <math.h>

#define STURDIEST "method=gmres precond=ilut"

/* A fault of the system itself, for which no method is to blame. Returns whether there is one. */
static bool advise_on_matrix(const arguments *command, const linear_system *system,
                             const matrix_facts *facts) {
    if (facts->non_finite > 0)
        print_message("try finding where the matrix got its NaNs or infinities, of which it has "
                      "%" PRId64,
                      facts->non_finite);
    else if (facts->empty_rows > 0)
        print_message("try putting 1 on the diagonal of each empty row: the matrix has %" PRId64
                      ", and so is singular",
                      facts->empty_rows);
    else if (facts->rows_sum_to_zero && !is_key_set(command, "nullspace") &&
             system->null_space.count == 0)
        print_message("try nullspace=constant: every row sums to 0, so the matrix is singular");
    else
        return false;
    return true;
}

static void advise_on_method(const arguments *command, const krill_report *report,
                             const matrix_facts *facts) {
    const bool has_diagonal = facts->missing_diagonals + facts->zero_diagonals == 0;
    const bool is_cheap = is(report->precond, "none") || is(report->precond, "jacobi");
    const char *next = STURDIEST;
    if (is(report->precond, "ilut"))
        next = is(report->method, "gmres") ? "a larger fill or restart, or method=bicgstab"
                                           : "method=gmres, or a larger fill";
    else if (is(report->method, "cg") &&
             (!facts->suits_cg || report->reason == KRILL_REASON_INDEFINITE))
        next = "method=gmres, since CG needs a symmetric definite matrix";
    else if (is_cheap && has_diagonal && report->reason == KRILL_REASON_MAX_ITERATIONS)
        next = facts->suits_cg ? "precond=amg or precond=ilu" : "precond=ilu";
    print_message("try %s%s", next,
                  command->compare ? "" : "; --compare runs every sensible choice");
}

static void advise_on_solve(const arguments *command, const krill_report *report,
                            const matrix_facts *facts) {
    const bool has_fallen = report->residual < report->initial_residual / 2;
    if (report->reason == KRILL_REASON_MAX_ITERATIONS && has_fallen)
        print_message("try maxit=%" PRId64 ", since the residual has fallen",
                      10 * report->iterations);
    /* So far down, it is rounding that stops the residual, whatever the method. */
    if (report->reason == KRILL_REASON_STAGNATED &&
        report->residual < report->initial_residual / 1000)
        print_message("try rtol=%.0e: rounding leaves little room below the residual reached",
                      pow(10, ceil(log10(2 * report->residual))));
    else if (report->reason == KRILL_REASON_NON_FINITE && report->iterations == 0)
        print_message("try looking for a NaN or an infinity in b and in the guess");
    else
        advise_on_method(command, report, facts);
}

void print_advice(const arguments *command, linear_system *system, krill_status status,
                  const krill_report *report) {
    if (status == KRILL_ERROR_MEMORY)
        print_message("try precond=jacobi, which needs the least memory, or backend=cpu");
    if (status == KRILL_ERROR_DEVICE) print_message("try backend=cpu");
    if ((status != KRILL_NOT_CONVERGED && status != KRILL_ERROR_VALUE) ||
        !linear_system_list_rows(system))
        return;
    const matrix_facts facts = facts_of(system);
    if (advise_on_matrix(command, system, &facts)) return;
    if (status == KRILL_NOT_CONVERGED)
        advise_on_solve(command, report, &facts);
    else
        print_message("try " STURDIEST ", which needs no diagonal; --info describes the matrix");
}
