/* The system of several ranks as one set of files. */
#ifndef KRILL_SOLVERS_API_GATHER_SET_H
#define KRILL_SOLVERS_API_GATHER_SET_H

#include "src/distributed/halo.h"
#include "src/io/set.h"

/* Replaces this rank's part by the whole on rank 0, in borrowed memory, and by nothing on the
 * others. The matrix's columns are global already, and an entry in a negative one is dropped.
 * Collective. */
krill_status krill_gather_set(krill_context *context, krill_file_set *set,
                              krill_array schur_arrays[3]);

#endif
