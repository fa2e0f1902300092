/* Messages between ranks that have only the caller's sum. All ranks see all that passes, so this
 * serves only what is done once. Each is as its namesake in messages.h. */
#ifndef KRILL_SRC_DISTRIBUTED_RELAY_H
#define KRILL_SRC_DISTRIBUTED_RELAY_H

#include "src/distributed/ranks.h"

krill_status krill_relay_trade(krill_context *context, const int64_t *to, int64_t *from);
krill_status krill_relay_on_host(krill_context *context, const krill_messages *messages);

#endif
