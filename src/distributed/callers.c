#include "src/distributed/callers.h"

#include "src/distributed/callback.h"
#include "src/distributed/ranks.h"
#include "src/runtime/error.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *open_link(const void *handle, void **link, krill_place *place) {
    const krill_callers_link *given = handle;
    *link = malloc(sizeof *given);
    if (!*link) return "host memory ran out";
    memcpy(*link, given, sizeof *given);
    *place = (krill_place){given->rank, given->size, -1, false, 0};
    return NULL;
}

static const char *sum(krill_callers_link *link, int32_t count, double *sums) {
    const int32_t result = link->sum(link->user, count, sums);
    if (result == 0) return NULL;
    (void)snprintf(link->why_not, sizeof link->why_not, "the sum callback returned %" PRId32,
                   result);
    return link->why_not;
}

/* With only sums to hand, each rank puts its numbers in places of its own, as two exact halves. */
static const char *find_maxima(krill_callers_link *link, int32_t count, int64_t *maxima) {
    enum { PLACES = 1024 };
    const int32_t ranks_at_once = PLACES / (2 * count);
    int64_t own[KRILL_TALLY_MAXIMA];
    memcpy(own, maxima, (size_t)count * sizeof *own);
    for (int64_t first = 0; first < link->size; first += ranks_at_once) {
        const int64_t ranks =
            link->size - first < ranks_at_once ? link->size - first : ranks_at_once;
        double halves[PLACES] = {0};
        const int64_t at = link->rank - first;
        for (int32_t m = 0; at >= 0 && at < ranks && m < count; m++) {
            halves[2 * (at * count + m)] = (double)((uint64_t)own[m] >> 32U);
            halves[2 * (at * count + m) + 1] = (double)(uint32_t)own[m];
        }
        const char *why_not = sum(link, (int32_t)(2 * ranks * count), halves);
        if (why_not) return why_not;
        for (int64_t k = 0; k < ranks * count; k++) {
            const int64_t rival =
                (int64_t)((uint64_t)halves[2 * k] << 32U | (uint64_t)halves[2 * k + 1]);
            if (rival > maxima[k % count]) maxima[k % count] = rival;
        }
    }
    return NULL;
}

/* The first sum has one length, whatever the ranks have come for: the number that have failed, and
 * enough more for any step of CG or BiCGStab. */
static const char *reduce(void *handle, krill_tally *tally) {
    enum { FIRST_SUMS = 7 };
    krill_callers_link *link = handle;
    const int32_t count = tally->sum_count < FIRST_SUMS ? tally->sum_count : FIRST_SUMS;
    double first[1 + FIRST_SUMS] = {tally->failure != 0};
    memcpy(first + 1, tally->sums, (size_t)count * sizeof *first);
    const char *why_not = sum(link, 1 + FIRST_SUMS, first);
    if (why_not) return why_not;
    if (first[0] != 0) return find_maxima(link, 1, &tally->failure);
    memcpy(tally->sums, first + 1, (size_t)count * sizeof *first);
    if (tally->sum_count > count)
        why_not = sum(link, tally->sum_count - count, tally->sums + count);
    return why_not || tally->maximum_count == 0
               ? why_not
               : find_maxima(link, tally->maximum_count, tally->maxima);
}

const krill_transport krill_callers_transport = {
    .version = PACKAGE_VERSION, .open = open_link, .close = free, .reduce = reduce};

int64_t krill_callers_ghosts(const krill_connection *connection) {
    return connection->transport == &krill_callers_transport
               ? ((const krill_callers_link *)connection->link)->ghosts
               : 0;
}

/* On the vector whose owned part is in place. The caller's function runs even after a device has
 * failed, since the other ranks may be waiting in theirs. */
static const void *exchange(const krill_space *space, bool needs_agreement) {
    krill_context *context = space->context;
    krill_ranks *ranks = context->ranks;
    const krill_callers_link *link = ranks->agreement.connection->link;
    krill_backend *device = &context->device.backend;
    const size_t owned_bytes = (size_t)space->length * krill_element_size(space);
    char *ghosts = (char *)ranks->whole + owned_bytes;
    const bool crosses = ranks->callers_whole != ranks->whole;
    if (crosses) device->runtime.copy(device, ranks->callers_whole, ranks->whole, owned_bytes);
    (void)krill_wait(context);
    if (needs_agreement) (void)krill_keep_in_step(context);
    if (!link->exchange || krill_failure_of_ranks(context) != KRILL_SUCCESS) return ghosts;

    krill_begin_callback(context);
    const int32_t result =
        link->exchange(link->user, space->length + link->ghosts, ranks->callers_whole);
    krill_end_callback(context);
    if (crosses) {
        device->runtime.copy(device, ghosts, (char *)ranks->callers_whole + owned_bytes,
                             (size_t)link->ghosts * krill_element_size(space));
        (void)krill_wait(context);
    }
    if (result != 0)
        (void)krill_fail_together(
            context,
            KRILL_FAIL(KRILL_ERROR_CALLBACK, "the exchange callback returned %" PRId32, result));
    return ghosts;
}

/* A rank that has left cannot answer the caller's exchange, so it begins with an agreement wherever
 * one may have: outside iterations, on a device, and after an operator of the caller's. */
const void *krill_run_callers_exchange(const krill_space *space, const void *x,
                                       bool is_in_iteration) {
    krill_context *context = space->context;
    krill_ranks *ranks = context->ranks;
    const bool needs_agreement =
        !is_in_iteration || context->backend->device != KRILL_ON_HOST || ranks->has_called_back;
    ranks->has_called_back = false;
    krill_run_copy(space, x, ranks->whole);
    return exchange(space, needs_agreement);
}

krill_status krill_open_callers_exchange(const krill_space *space) {
    krill_context *context = space->context;
    krill_ranks *ranks = context->ranks;
    const krill_callers_link *link = ranks->agreement.connection->link;
    const int64_t length = space->length + link->ghosts;
    const size_t size = krill_element_size(space);
    krill_side *side = &context->host;
    if (link->memory == KRILL_DEVICE_MEMORY) KRILL_TRY(krill_device_side(context, -1, &side));
    ranks->whole = ranks->callers_whole = krill_keep(context, length, size);
    if (&side->pool != context->pool)
        ranks->callers_whole = krill_pool_take(&side->pool, length, size, KRILL_BLOCK_KEPT);
    if (!ranks->whole || !ranks->callers_whole) return KRILL_ERROR_MEMORY;
    /* Ghosts that the exchange leaves alone count as zero. */
    side->backend.runtime.zero(&side->backend, ranks->callers_whole, (size_t)length * size);
    return KRILL_SUCCESS;
}
