/* Solves across processes, through the caller's own exchange. */
#ifndef KRILL_INCLUDE_KRILL_EXCHANGE_H
#define KRILL_INCLUDE_KRILL_EXCHANGE_H

#include <krill/solver.h>

#endif
