#include "src/distributed/stream.h"

#include "kernels/sparse/graph/halo.h"
#include "src/distributed/nccl.h"
#include "src/runtime/error.h"

static krill_connection *connection_of(const krill_context *context) {
    return context->ranks->agreement.connection;
}

static krill_status check(const char *why_not) {
    return why_not ? KRILL_FAIL(KRILL_ERROR_DEVICE, "transport=nccl has failed: %s", why_not)
                   : KRILL_SUCCESS;
}

static krill_status join(krill_context *context, krill_nccl **nccl) {
    const krill_place *place = &connection_of(context)->place;
    struct {
        krill_nccl_id id;
        char end[sizeof(uint32_t)];
    } shared = {{""}, ""};
    KRILL_TRY(check(krill_load_nccl(context->backend->collectives, nccl)));
    if (place->rank == 0) KRILL_TRY(check(krill_make_nccl_id(*nccl, &shared.id)));
    KRILL_TRY(krill_share_text(&context->ranks->agreement, 0, (char *)&shared, sizeof shared));
    return check(krill_join_nccl(*nccl, shared.id, place->rank, place->size));
}

/* The connection keeps its communicator for later set-ups, since one takes long to make. */
krill_status krill_open_stream_order(krill_context *context) {
    if (!context->ranks || context->options.transport != KRILL_BY_NCCL) return KRILL_SUCCESS;
    if (!krill_is_global(context))
        return KRILL_FAIL(KRILL_ERROR_OPTION, "transport=nccl needs a communicator");
    const int32_t device = context->backend->device;
    if (device == KRILL_ON_HOST) return KRILL_SUCCESS;
    krill_connection *connection = connection_of(context);
    if (connection->nccl && connection->nccl_device != device)
        return KRILL_FAIL(KRILL_ERROR_OPTION,
                          "under transport=nccl, another GPU takes a new set_communicator");
    if (!connection->nccl) {
        krill_nccl *nccl = NULL;
        const krill_status status = KRILL_TOGETHER(context, join(context, &nccl));
        if (status != KRILL_SUCCESS) krill_close_nccl(nccl);
        KRILL_TRY(status);
        connection->nccl = nccl;
        connection->nccl_device = device;
    }
    context->ranks->gathered = krill_keep(context, connection->place.size,
                                          (KRILL_STEP_SUMS + KRILL_TALLY_SUMS) * sizeof(double));
    return context->ranks->gathered ? KRILL_SUCCESS : KRILL_ERROR_MEMORY;
}

/* A failure to capture is none of the call's, so the back end's state must not count. */
static bool holds_on_all(krill_context *context, bool holds) {
    if (!context->ranks) return holds;
    krill_tally tally = {.sum_count = 1, .sums = {!holds}};
    return krill_reduce(&context->ranks->agreement, KRILL_SUCCESS, &tally) == KRILL_SUCCESS &&
           tally.sums[0] == 0;
}

static void **place_of(krill_ranks *ranks, const void *graph) {
    for (int32_t g = 0; g < KRILL_MOST_GRAPHS; g++)
        if (ranks->graphs[g] == graph) return &ranks->graphs[g];
    return NULL;
}

/* The first exchange with a rank waits for that rank's capture, so none starts unless all can. */
void *krill_capture_graph(krill_context *context, bool is_able, void (*work)(void *argument),
                          void *argument) {
    krill_backend *backend = context->backend;
    krill_ranks *ranks = context->ranks;
    if (!backend->runtime.begin_capture || (ranks && !krill_orders_on_stream(context))) return NULL;
    if (!holds_on_all(context, is_able && (!ranks || place_of(ranks, NULL)))) return NULL;
    backend->runtime.begin_capture(backend);
    const bool has_begun = holds_on_all(context, !backend->failure);
    if (ranks) ranks->is_capturing = true;
    if (has_begun) work(argument);
    if (ranks) ranks->is_capturing = false;
    void *graph = backend->runtime.end_capture(backend);
    if (!holds_on_all(context, has_begun && graph)) {
        if (graph) backend->runtime.destroy_graph(backend, graph);
        return NULL;
    }
    if (ranks) *place_of(ranks, NULL) = graph;
    return graph;
}

void krill_destroy_graph(krill_context *context, void *graph) {
    krill_backend *backend = context->backend;
    if (context->ranks) {
        void **place = place_of(context->ranks, graph);
        if (!place) return; /* an alarm has ended it */
        *place = NULL;
    }
    backend->runtime.wait(backend);
    backend->runtime.destroy_graph(backend, graph);
}

krill_status krill_begin_graphs(krill_context *context, bool *runs) {
    if (!context->ranks) return KRILL_SUCCESS;
    bool lacks = !*runs;
    *runs = false;
    if (!krill_orders_on_stream(context)) return KRILL_SUCCESS;
    KRILL_TRY(krill_on_any_rank(context, &lacks));
    *runs = !lacks;
    return KRILL_SUCCESS;
}

/* It frees the kernels that wait. The library holds on for as long as a graph has its work. */
static void give_up(krill_context *context) {
    krill_ranks *ranks = context->ranks;
    krill_connection *connection = connection_of(context);
    connection->transport->raise_alarm(connection->link);
    for (int32_t g = 0; g < KRILL_MOST_GRAPHS; g++) {
        if (ranks->graphs[g])
            context->backend->runtime.destroy_graph(context->backend, ranks->graphs[g]);
        ranks->graphs[g] = NULL;
    }
    krill_close_nccl(connection->nccl);
    connection->nccl = NULL;
    ranks->gathered = NULL;
}

/* A rank that hears the alarm has no failure of its own, and learns the cause when the ranks meet.
 */
krill_status krill_collect_from_graphs(krill_context *context, int32_t mailbox, void *to,
                                       size_t bytes) {
    krill_backend *backend = context->backend;
    while (context->ranks && !backend->runtime.has_arrived(backend, mailbox)) {
        const krill_connection *connection = connection_of(context);
        KRILL_TRY(krill_device_status(context));
        KRILL_TRY(check(krill_nccl_failure(connection->nccl)));
        if (!connection->transport->hears_alarm(connection->link)) continue;
        give_up(context);
        return krill_keep_in_step(context);
    }
    backend->runtime.collect(backend, mailbox, to, bytes);
    return krill_device_status(context);
}

krill_status krill_end_graphs(krill_context *context, krill_status status) {
    if (!context->ranks) return status;
    const krill_connection *connection = connection_of(context);
    if (status == KRILL_SUCCESS) {
        context->backend->runtime.post(context->backend, 0, NULL, 0);
        status = krill_collect_from_graphs(context, 0, NULL, 0);
    }
    if (status != KRILL_SUCCESS) give_up(context);
    status = krill_reduce(&context->ranks->agreement, status, &(krill_tally){.failure = 0});
    if (status == KRILL_SUCCESS) return status;
    give_up(context);
    connection->transport->end_alarm(connection->link);
    return status;
}

/* A failure spoils the capture, as one of the back end's does. */
static void note(krill_context *context, const char *why_not) {
    if (!context->backend->failure) context->backend->failure = why_not;
}

void krill_stream_messages(krill_context *context, const krill_messages *messages) {
    krill_backend *backend = context->backend;
    void *stream = backend->runtime.fork(backend);
    if (!backend->failure)
        note(context, krill_nccl_exchange(connection_of(context)->nccl, messages, stream));
}

/* An all-reduce would add in an order that depends on the network. */
static krill_gathered gather(krill_context *context, const void *own, double *all, int32_t count) {
    krill_backend *backend = context->backend;
    if (!backend->failure)
        note(context,
             krill_nccl_gather(connection_of(context)->nccl, own, all, (size_t)count * sizeof *all,
                               backend->runtime.stream(backend)));
    krill_gathered gathered = {all, count, krill_doubling_of(krill_rank_count(context)), 0};
    while (gathered.team_bits < KRILL_MOST_TEAM_BITS &&
           2 << gathered.team_bits <= gathered.doubling.groups)
        gathered.team_bits++;
    return gathered;
}

void krill_stream_totals(krill_context *context, void *words, int32_t sums, int32_t maxima) {
    double *all = context->ranks->gathered + (int64_t)krill_rank_count(context) * KRILL_STEP_SUMS;
    const krill_gathered gathered = gather(context, words, all, sums + maxima);
    context->backend->halo->total_ranks(
        context->backend, sums + maxima,
        &(krill_total_ranks_args){gathered, gathered.team_bits, sums, words});
}

double *krill_place_of_step_sums(const krill_context *context) {
    return context->ranks->gathered + (int64_t)krill_rank(context) * KRILL_STEP_SUMS;
}

krill_gathered krill_stream_step_sums(krill_context *context) {
    return gather(context, krill_place_of_step_sums(context), context->ranks->gathered,
                  KRILL_STEP_SUMS);
}
