/* One set-up and solve, of a whole system or of a rank's part. */
#ifndef KRILL_TOOLS_KRILL_SOLVE_ATTEMPT_H
#define KRILL_TOOLS_KRILL_SOLVE_ATTEMPT_H

#include "tools/krill-solve/system.h"

typedef struct attempt {
    const char *options;
    krill_monitor *monitor; /* or null */
    void *user;
    bool wants_history;

    /* The outcome. The report has the message of any failure, and the caller frees the history. */
    krill_report report;
    double *history;
    int64_t history_count;
} attempt;

/* Sets up a new solver, which may have a communicator, and solves from the guess in x. */
krill_status attempt_with(krill_solver *solver, const linear_system *system, void *x, attempt *one);

#endif
