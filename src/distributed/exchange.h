/* Exchanges of vectors over a halo. Each is collective. A `vector` is in the back end's memory, and
 * holds the owned elements, then the ghosts. */
#ifndef KRILL_SRC_DISTRIBUTED_EXCHANGE_H
#define KRILL_SRC_DISTRIBUTED_EXCHANGE_H

#include "src/distributed/offdiag.h"

/* For set-up. These take routes too, and begin with an agreement, so what arrives can be trusted.
 * An element's `size` is any multiple of 4 bytes. */

/* `ghosts` may overlap what is sent. */
krill_status krill_exchange_items(krill_context *context, const krill_halo *halo, size_t size,
                                  const void *items, void *ghosts);
krill_status krill_exchange_ghosts(krill_context *context, const krill_halo *halo, size_t size,
                                   void *vector);

/* From the sent items side by side, with both arrays in the host's memory. */
krill_status krill_exchange_packed_on_host(krill_context *context, const krill_halo *halo,
                                           size_t size, const void *packed, void *ghosts);

/* Finds the elements that the owners of so many global numbers have for them in `owned`. The other
 * two arrays are the host's. */
krill_status krill_look_up(krill_context *context, const krill_partition *partition,
                           const int32_t *owned, int64_t count, const int64_t *numbers,
                           int32_t *found);

/* For iterations. These take aligned elements of 4, 8 or 16 bytes, and neither allocate nor reduce.
 * If a neighbour has failed, anything may arrive, and the next reduction tells.
 *
 * Work queued between a beginning and its end overlaps the exchange. It must leave `ghosts` alone,
 * and make no collective call. */

void krill_begin_exchange(krill_context *context, const krill_halo *halo, size_t size,
                          const void *owned, void *ghosts);
void krill_end_exchange(krill_context *context);

/* Both at once. */
void krill_run_exchange(krill_context *context, const krill_halo *halo, size_t size, void *vector);

/* The other way: the ghosts are added to their owners' elements, in the order of the ranks. */
void krill_begin_summation(krill_context *context, const krill_halo *halo, size_t size,
                           const void *ghosts);
void krill_end_summation(krill_context *context, const krill_halo *halo,
                         const krill_summation *summation, int32_t type, void *owned);

#endif
