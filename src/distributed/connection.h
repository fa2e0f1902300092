/* An open transport, which a solver shares with the system that it has set up on it. */
#ifndef KRILL_SRC_DISTRIBUTED_CONNECTION_H
#define KRILL_SRC_DISTRIBUTED_CONNECTION_H

#include "src/distributed/transport.h"

#include <krill/status.h>

typedef struct krill_connection {
    const krill_transport *transport;
    void *link;
    krill_place place;
    int32_t users;
    struct krill_nccl *nccl; /* null until a set-up has needed it, on that device */
    int32_t nccl_device;
} krill_connection;

/* It comes with one user. */
krill_status krill_connect(const krill_transport *transport, const void *handle,
                           krill_connection **connection);

/* Takes a user away, and closes it after the last. Ignores null. */
void krill_disconnect(krill_connection *connection);

#endif
