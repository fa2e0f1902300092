/* Near-null vectors for multigrid. */
#ifndef KRILL_INCLUDE_KRILL_MODES_H
#define KRILL_INCLUDE_KRILL_MODES_H

#include <krill/solver.h>

#endif
