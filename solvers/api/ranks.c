#include "solvers/api/ranks.h"

#include "solvers/system/read_options.h"
#include "src/distributed/callers.h"
#include "src/distributed/ranks.h"
#include "src/runtime/error.h"

#include <stdio.h>
#include <string.h>

/* With fewer rows on a rank, launches and transfers cost more than the GPU saves. */
enum { FEWEST_ROWS_FOR_GPU = 5000 };

krill_connection *krill_connection_of(const krill_solver *solver) {
    krill_connection *connection = solver->hooks.connection;
    return connection && (connection->place.size > 1 || krill_callers_ghosts(connection) > 0 ||
                          solver->hooks.lists.count > 0)
               ? connection
               : NULL;
}

/* A line for each thing that steers the ranks' common course. */
static void describe_request(const krill_hooks *hooks, int32_t type, int32_t arrays,
                             const krill_options *options, char *text, size_t size) {
    krill_options alike = *options;
    const krill_context_options *own = &options->common;
    alike.common = (krill_context_options){.backend = own->backend,
                                           .base = own->base,
                                           .stored = own->stored,
                                           .trisolve = own->trisolve,
                                           .transport = own->transport};
    static const char *const numberings[] = {"no lists", "neighbour lists", "shared rows",
                                             "global numbers"};
    const size_t used = (size_t)snprintf(
        text, size, "%s\n%s values\n%s values\n%s preconditioner callback\n",
        numberings[hooks->lists.kind], krill_type_name(type), arrays > 0 ? "new" : "no new",
        hooks->preconditioner.function ? "a" : "no");
    krill_options_text(&alike, text + used, size - used);
}

krill_status krill_check_request(krill_agreement *agreement, const krill_hooks *hooks, int32_t type,
                                 int32_t arrays, krill_options *options) {
    if (!agreement->connection) return KRILL_SUCCESS;
    options->common.is_quiet =
        agreement->connection->place.rank > 0 && options->common.log < KRILL_LOG_CALLS;
    if (options->common.is_quiet) options->common.log = KRILL_LOG_NONE;
    enum { PIECE = KRILL_SHARED_TEXT_SIZE, SIZE = (KRILL_OPTIONS_TEXT_SIZE / PIECE + 1) * PIECE };
    char own[SIZE] = "";
    char first[SIZE];
    describe_request(hooks, type, arrays, options, own, sizeof own);
    memcpy(first, own, sizeof first);
    for (size_t at = 0; at == 0 || (at < SIZE && first[at - 1]); at += PIECE)
        KRILL_TRY(krill_share_text(agreement, 0, first + at, PIECE));

    size_t line = 0;
    for (size_t at = 0; own[at] == first[at]; at++) {
        if (own[at] == '\0') return KRILL_SUCCESS;
        if (own[at] == '\n') line = at + 1;
    }
    return KRILL_FAIL(KRILL_ERROR_OPTION,
                      "the ranks must agree, but this one has \"%.*s\" where rank 0 has \"%.*s\"",
                      (int)strcspn(own + line, "\n"), own + line, (int)strcspn(first + line, "\n"),
                      first + line);
}

static krill_status sum_two(krill_agreement *agreement, double *first, double *second) {
    krill_tally tally = {.sum_count = 2, .sums = {*first, *second}};
    KRILL_TRY(krill_reduce(agreement, KRILL_SUCCESS, &tally));
    *first = tally.sums[0];
    *second = tally.sums[1];
    return KRILL_SUCCESS;
}

/* Values that are on a GPU already choose it, and that very one. */
static int32_t device_for(const krill_place *place, int32_t holds_values) {
    if (holds_values != KRILL_ON_HOST || place->rank_on_node < 0) return holds_values;
    const int32_t count = krill_gpu_count();
    return count > 0 ? place->rank_on_node % count : KRILL_ON_HOST;
}

/* Back ends round differently, and every rank must take the scalar steps alike. */
krill_status krill_open_on_ranks(krill_agreement *agreement, const krill_context_options *options,
                                 krill_leaning leaning, krill_context **context) {
    if (!agreement->connection)
        return krill_context_open(options, leaning.needs_gpu || leaning.rows >= FEWEST_ROWS_FOR_GPU,
                                  leaning.device, context);
    const krill_place *place = &agreement->connection->place;
    double needs = leaning.needs_gpu;
    KRILL_TRY(sum_two(agreement, &leaning.rows, &needs));
    const bool pays = needs > 0 || leaning.rows / place->size >= FEWEST_ROWS_FOR_GPU;
    const bool tries = options->backend == KRILL_AUTO ? pays : options->backend == KRILL_USE_GPU;
    KRILL_TRY(krill_context_open(
        options, pays, tries ? device_for(place, leaning.device) : KRILL_ON_HOST, context));
    const bool has_gpu = krill_context_backend(*context) == KRILL_BACKEND_GPU;
    double with = has_gpu;
    double without = !has_gpu;
    KRILL_TRY(sum_two(agreement, &with, &without));
    if (has_gpu && without > 0) {
        krill_context_destroy(context);
        KRILL_TRY(krill_context_open(options, false, KRILL_ON_HOST, context));
    }
    return krill_attach_ranks(*context, agreement->connection);
}
