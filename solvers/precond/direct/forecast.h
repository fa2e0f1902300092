/* What the direct solver would cost, foreseen from the pattern alone. */
#ifndef KRILL_SOLVERS_PRECOND_DIRECT_FORECAST_H
#define KRILL_SOLVERS_PRECOND_DIRECT_FORECAST_H

#include "solvers/precond/preconditioner.h"

/* The machine's physical memory. */
double krill_host_bytes(void);

/* These are the descriptor's `guess` and `forecast`. */
krill_forecast krill_guess_direct(const krill_subject *subject, double rows, double entries);
krill_status krill_forecast_direct(const krill_subject *subject, double bound,
                                   krill_forecast *forecast);

#endif
