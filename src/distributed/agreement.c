#include "src/distributed/agreement.h"

#include "src/runtime/error.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* A failure travels as one number, so that the largest is the one that ends furthest out; among
 * those an error rather than a lack of convergence, and then that of the lowest rank. */
enum { RANK_SHIFT = 8, ERROR_SHIFT = 40, DEPTH_SHIFT = 41, DEEPEST = 255, STATUSES = 256 };

static int64_t encoded(const krill_agreement *agreement, krill_status status) {
    if (status == KRILL_SUCCESS) return 0;
    return (int64_t)((uint64_t)(DEEPEST - agreement->depth) << DEPTH_SHIFT |
                     (uint64_t)(status != KRILL_NOT_CONVERGED) << ERROR_SHIFT |
                     (uint64_t)(INT32_MAX - agreement->connection->place.rank) << RANK_SHIFT |
                     (uint64_t)status);
}

krill_status krill_agreed_status(const krill_agreement *agreement) {
    return agreement->failure == KRILL_SUCCESS
               ? KRILL_SUCCESS
               : KRILL_FAIL(agreement->failure, "%s", agreement->message);
}

static krill_status keep_failure(krill_agreement *agreement, krill_status status, int32_t depth) {
    agreement->failure = status;
    agreement->failure_depth = depth;
    (void)snprintf(agreement->message, sizeof agreement->message, "%s", krill_message());
    return status;
}

krill_status krill_check_transport(krill_agreement *agreement, const char *why_not) {
    if (!why_not) return KRILL_SUCCESS;
    return keep_failure(
        agreement, KRILL_FAIL(KRILL_ERROR_CALLBACK, "the ranks cannot communicate: %s", why_not),
        0);
}

static krill_status combine(krill_agreement *agreement, krill_tally *tally) {
    const krill_connection *connection = agreement->connection;
    return krill_check_transport(agreement, connection->transport->reduce(connection->link, tally));
}

/* Text is a sum, four bytes to a term, to which all but one rank add zeros. */
static void put_text(krill_tally *tally, const char *text, size_t size) {
    tally->sum_count = (int32_t)(size / sizeof(uint32_t));
    for (int32_t s = 0; text && s < tally->sum_count; s++) {
        uint32_t word = 0;
        memcpy(&word, text + (size_t)s * sizeof word, sizeof word);
        tally->sums[s] = word;
    }
}

static void take_text(const krill_tally *tally, char *text, size_t size) {
    for (int32_t s = 0; s < tally->sum_count; s++)
        memcpy(text + (size_t)s * sizeof(uint32_t), &(uint32_t){(uint32_t)tally->sums[s]},
               sizeof(uint32_t));
    text[size - 1] = '\0';
}

/* Positive, and below 2^31. */
static int64_t digest(const char *text) {
    uint64_t sum = 0;
    for (; *text; text++) sum = (sum * 257 + (unsigned char)*text) % (INT32_MAX - 18);
    return (int64_t)sum + 1;
}

/* The message names the rank, unless every rank has failed with those very words. */
static krill_status adopt(krill_agreement *agreement, krill_status own, int64_t failure) {
    if (failure == KRILL_OUT_OF_STEP)
        return keep_failure(
            agreement, KRILL_FAIL(KRILL_ERROR_STATE, "the ranks have made different calls"), 0);
    if (failure == KRILL_DESERTED)
        return keep_failure(agreement,
                            KRILL_FAIL(KRILL_ERROR_STATE,
                                       "the ranks have made different calls: one has destroyed its "
                                       "solver or ended MPI, while this one goes on"),
                            0);
    const uint64_t bits = (uint64_t)failure;
    const int32_t rank = INT32_MAX - (int32_t)(bits >> RANK_SHIFT & (uint64_t)INT32_MAX);
    char text[KRILL_MESSAGE_SIZE] = "";
    if (own != KRILL_SUCCESS) (void)snprintf(text, sizeof text, "%s", krill_message());
    const int64_t words = own == KRILL_SUCCESS ? 0 : digest(text);
    krill_tally tally = {.maximum_count = 2, .maxima = {words, -words}};
    put_text(&tally, rank == agreement->connection->place.rank ? text : NULL, sizeof text);
    KRILL_TRY(combine(agreement, &tally));
    take_text(&tally, text, sizeof text);

    if (tally.maxima[0] == -tally.maxima[1])
        krill_set_message("%s", text);
    else
        krill_set_message("rank %" PRId32 ": %s", rank, text);
    return keep_failure(agreement, (krill_status)(bits % STATUSES),
                        DEEPEST - (int32_t)(bits >> DEPTH_SHIFT));
}

krill_status krill_reduce(krill_agreement *agreement, krill_status status, krill_tally *tally) {
    if (!agreement->connection) return status;
    KRILL_TRY(krill_agreed_status(agreement));
    tally->failure = encoded(agreement, status);
    KRILL_TRY(combine(agreement, tally));
    return tally->failure == 0 ? KRILL_SUCCESS : adopt(agreement, status, tally->failure);
}

krill_status krill_meet(krill_agreement *agreement, krill_status status) {
    status = krill_reduce(agreement, status, &(krill_tally){.failure = 0});
    if (agreement->failure_depth >= agreement->depth) agreement->failure = KRILL_SUCCESS;
    return status;
}

/* All have the same number just if its variance is zero, which sums can tell. */
krill_status krill_agree_on_call(krill_agreement *agreement, krill_call call) {
    enum { TURNS = 256 };
    static const char *const names[KRILL_CALLS] = {"setup",
                                                   "update",
                                                   "configure",
                                                   "a setter",
                                                   "solve",
                                                   "a transposed solve",
                                                   "an adjoint solve",
                                                   "solve_many",
                                                   "multiply",
                                                   "precondition",
                                                   "set_null_space",
                                                   "write"};
    if (!agreement->connection) return KRILL_SUCCESS;
    const krill_place *place = &agreement->connection->place;
    const int64_t own = (int64_t)call * TURNS + place->turn % TURNS;
    krill_tally tally = {.sum_count = 2, .sums = {(double)own, (double)(own * own)}};
    KRILL_TRY(krill_reduce(agreement, KRILL_SUCCESS, &tally));
    if (tally.sums[0] == (double)(own * place->size) &&
        tally.sums[1] == (double)(own * own * place->size))
        return KRILL_SUCCESS;

    const int64_t named = (own + 1) * place->size - 1 - place->rank;
    const int64_t other = own * place->size + place->rank;
    tally = (krill_tally){.maximum_count = 2, .maxima = {named, -other}};
    KRILL_TRY(krill_reduce(agreement, KRILL_SUCCESS, &tally));
    const int64_t calls[] = {-tally.maxima[1] / place->size / TURNS,
                             tally.maxima[0] / place->size / TURNS};
    return keep_failure(agreement,
                        KRILL_FAIL(KRILL_ERROR_STATE,
                                   "the ranks have made different calls: rank %" PRId64
                                   " called %s, and rank %" PRId64 " %s%s",
                                   -tally.maxima[1] % place->size, names[calls[0]],
                                   place->size - 1 - tally.maxima[0] % place->size, names[calls[1]],
                                   calls[0] == calls[1] ? " on another solver" : ""),
                        0);
}

krill_status krill_refuse_call(krill_connection *connection, krill_status status) {
    return status == KRILL_SUCCESS
               ? status
               : krill_meet(&(krill_agreement){.connection = connection}, status);
}

krill_status krill_share_text(krill_agreement *agreement, int32_t giver, char *text, size_t size) {
    if (!agreement->connection) return KRILL_SUCCESS;
    krill_tally tally = {.failure = 0};
    put_text(&tally, giver == agreement->connection->place.rank ? text : NULL, size);
    KRILL_TRY(krill_reduce(agreement, KRILL_SUCCESS, &tally));
    take_text(&tally, text, size);
    return KRILL_SUCCESS;
}
