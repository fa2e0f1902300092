/* One round of messages between neighbours, from and to the back end's memory. They go straight
 * where the transport takes that memory, and through the host's otherwise. */
#ifndef KRILL_SRC_DISTRIBUTED_MESSAGES_H
#define KRILL_SRC_DISTRIBUTED_MESSAGES_H

#include "src/distributed/ranks.h"

/* For set-up. Each begins with an agreement. The last two are for arrays in the host's memory. */
krill_status krill_exchange_messages(krill_context *context, const krill_messages *messages);
krill_status krill_exchange_on_host(krill_context *context, const krill_messages *messages);

/* from[r] = what rank r has in to[this rank] */
krill_status krill_trade(krill_context *context, const int64_t *to, int64_t *from);

/* Makes room for so many bytes, out and in together, to pass through the host. */
krill_status krill_reserve_passage(krill_context *context, size_t bytes);

/* For iterations, within the room reserved. */
void krill_post_messages(krill_context *context, const krill_messages *messages);
void krill_await_messages(krill_context *context);

#endif
