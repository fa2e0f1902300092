#include "src/distributed/connection.h"

#include "src/distributed/nccl.h"
#include "src/runtime/error.h"

#include <stdlib.h>
#include <string.h>

krill_status krill_connect(const krill_transport *transport, const void *handle,
                           krill_connection **connection) {
    if (strcmp(transport->version, PACKAGE_VERSION) != 0)
        return KRILL_FAIL(KRILL_ERROR_STATE, "libkrill_mpi is of version %s, but libkrill of %s",
                          transport->version, PACKAGE_VERSION);
    krill_connection opened = {.transport = transport, .users = 1};
    const char *why_not = transport->open(handle, &opened.link, &opened.place);
    if (why_not) return KRILL_FAIL(KRILL_ERROR_STATE, "%s", why_not);

    *connection = malloc(sizeof **connection);
    krill_tally tally = {.maximum_count = 1, .maxima = {*connection == NULL}};
    /* The caller's own exchange is set by each rank alone. */
    if (transport->start) why_not = transport->reduce(opened.link, &tally);
    if (*connection && !why_not && !tally.maxima[0]) {
        **connection = opened;
        return KRILL_SUCCESS;
    }
    transport->close(opened.link);
    free(*connection);
    *connection = NULL;
    return why_not ? KRILL_FAIL(KRILL_ERROR_STATE, "%s", why_not)
                   : KRILL_FAIL(KRILL_ERROR_MEMORY, "a rank is out of host memory");
}

void krill_disconnect(krill_connection *connection) {
    if (!connection || --connection->users > 0) return;
    krill_close_nccl(connection->nccl);
    connection->transport->close(connection->link);
    free(connection);
}
