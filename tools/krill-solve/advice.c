#include "tools/krill-solve/advice.h"

#include "tools/krill-solve/facts.h"
#include "tools/krill-solve/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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
    else if (facts->rows_sum_to_zero && !options_value(command->options, "nullspace") &&
             system->null_space.count == 0)
        print_message("try nullspace=constant: every row sums to 0, so the matrix is singular");
    else
        return false;
    return true;
}

static bool is_named(const arguments *command, const char *key) {
    const char *value = options_value(getenv("KRILL_OPTIONS"), key);
    if (!value) value = options_value(command->options, key);
    return value && strncasecmp(value + strspn(value, " \t\"'"), "auto", strlen("auto")) != 0;
}

/* With both left to it, auto has tried every choice that could help. */
static void advise_on_method(const arguments *command, const krill_report *report) {
    const bool has_method = is_named(command, "method"), has_precond = is_named(command, "precond");
    if (has_method || has_precond)
        print_message("try %s%s%s, which moves on when a choice fails%s",
                      has_method ? "method=auto" : "", has_method && has_precond ? " " : "",
                      has_precond ? "precond=auto" : "",
                      command->compare ? "" : "; --compare runs every sensible choice");
    else if (report->reason != KRILL_REASON_MAX_ITERATIONS)
        print_message("try precond=direct, or a larger fill, which brings ILUT nearer to that");
}

static void advise_on_solve(const arguments *command, const krill_report *report) {
    if (strstr(report->message, "the matrix is singular")) {
        print_message("try fixing enough unknowns, or a b that the matrix can reach");
    } else if (report->at_floor) {
        print_message("try rtol=%.0e: rounding leaves little room below the residual reached",
                      pow(10, ceil(log10(2 * report->residual))));
    } else if (report->reason == KRILL_REASON_NON_FINITE && report->iterations == 0) {
        print_message("try looking for a NaN or an infinity in b and in the guess");
    } else {
        if (report->reason == KRILL_REASON_MAX_ITERATIONS &&
            report->residual < report->initial_residual / 2)
            print_message("try maxit=%" PRId64 ", since the residual has fallen",
                          10 * report->iterations);
        advise_on_method(command, report);
    }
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
        advise_on_solve(command, report);
    else if (facts.missing_diagonals + facts.zero_diagonals > 0 && is_named(command, "precond"))
        print_message("try precond=auto, which needs no diagonal; --info describes the matrix");
}
