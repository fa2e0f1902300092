/* The reduction, by recursive doubling over plain messages. MPI_Allreduce would not do: it promises
 * no order, nor even the same bits on every rank, and it needs every rank to know the length. */
#include "kernels/runtime/doubling.h"
#include "mpi/link.h"

#include <stdlib.h>

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it cannot follow requests into a function. */

/* It stands for all that a rank would have sent to a partner in a reduction. */
static const krill_tally farewell = {.failure = KRILL_DESERTED, .sum_count = -1};

void krill_mpi_find_partners(krill_mpi_link *link) {
    const krill_doubling doubling = krill_doubling_of(link->size);
    link->has_mate = link->rank < 2 * doubling.pairs;
    link->speaks = !link->has_mate || link->rank % 2 == 0;
    if (link->has_mate)
        link->partners[link->partner_count++].rank = link->rank + (link->speaks ? 1 : -1);
    const int group = link->has_mate ? link->rank / 2 : link->rank - doubling.pairs;
    for (int distance = 1; link->speaks && distance < doubling.groups; distance *= 2) {
        const int other = (int)((unsigned)group ^ (unsigned)distance);
        link->partners[link->partner_count++].rank =
            other + (other < doubling.pairs ? other : doubling.pairs);
    }
}

typedef struct reduction {
    krill_mpi_link *link;
    bool answers; /* this rank has failed, and others may be waiting for its part of a swap */
    krill_tally *tally;
} reduction;

/* The other rank has posted its receive already, so the answer cannot block. */
static int answer_a_swap(MPI_Comm communicator) {
    int has_come = 0;
    int words = 0;
    MPI_Status status;
    KRILL_MPI_TRY(MPI_Iprobe(MPI_ANY_SOURCE, KRILL_SWAP_TAG, communicator, &has_come, &status));
    if (!has_come) return MPI_SUCCESS;
    KRILL_MPI_TRY(MPI_Get_count(&status, MPI_UINT32_T, &words));
    uint32_t *unwanted = malloc(((size_t)words + 1) * sizeof *unwanted);
    if (!unwanted) return MPI_SUCCESS; /* the next turn tries again */
    const int error = MPI_Recv(unwanted, words, MPI_UINT32_T, status.MPI_SOURCE, KRILL_SWAP_TAG,
                               communicator, MPI_STATUS_IGNORE);
    free(unwanted);
    KRILL_MPI_TRY(error);
    return MPI_Send(NULL, 0, MPI_UINT32_T, status.MPI_SOURCE, KRILL_SWAP_TAG, communicator);
}

static int await(const reduction *of, MPI_Request *requests) {
    MPI_Status statuses[2];
    if (!of->answers) return MPI_Waitall(2, requests, statuses);
    for (int done = 0; !done;) {
        KRILL_MPI_TRY(answer_a_swap(of->link->communicator));
        KRILL_MPI_TRY(MPI_Testall(2, requests, &done, statuses));
    }
    return MPI_SUCCESS;
}

enum { SENDS = 1, TAKES = 2 };

/* Sends the tally to a partner, or takes its tally, or both. */
static int pass(const reduction *of, krill_mpi_partner *partner, unsigned ways,
                krill_tally *taken) {
    MPI_Comm communicator = of->link->communicator;
    const size_t bytes =
        offsetof(krill_tally, sums) + (size_t)of->tally->sum_count * sizeof *taken->sums;
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    if (ways & TAKES)
        KRILL_MPI_TRY(MPI_Irecv(taken, sizeof *taken, MPI_BYTE, partner->rank, KRILL_TALLY_TAG,
                                communicator, requests));
    if (ways & SENDS)
        KRILL_MPI_TRY(MPI_Isend(of->tally, (int)bytes, MPI_BYTE, partner->rank, KRILL_TALLY_TAG,
                                communicator, requests + 1));
    KRILL_MPI_TRY(await(of, requests));
    if (ways & TAKES && taken->sum_count == farewell.sum_count) partner->has_left = true;
    return MPI_SUCCESS;
}

/* Addition commutes, so both ranks of a pair get the same bits. */
static void merge(krill_tally *tally, const krill_tally *other) {
    if (other->failure > tally->failure) tally->failure = other->failure;
    if (tally->failure == 0 &&
        (other->sum_count != tally->sum_count || other->maximum_count != tally->maximum_count))
        tally->failure = KRILL_OUT_OF_STEP;
    if (tally->failure != 0) return;
    for (int32_t s = 0; s < tally->sum_count; s++) tally->sums[s] += other->sums[s];
    for (int32_t m = 0; m < tally->maximum_count; m++)
        if (other->maxima[m] > tally->maxima[m]) tally->maxima[m] = other->maxima[m];
}

static int reduce(const reduction *of) {
    krill_mpi_link *link = of->link;
    krill_tally other;
    other.failure = other.sum_count = other.maximum_count = 0;
    if (!link->speaks) {
        KRILL_MPI_TRY(pass(of, link->partners, SENDS | TAKES, &other));
        *of->tally = other;
        return MPI_SUCCESS;
    }
    for (int p = 0; p < link->partner_count; p++) {
        const bool is_mate = p == 0 && link->has_mate;
        KRILL_MPI_TRY(pass(of, &link->partners[p], is_mate ? TAKES : SENDS | TAKES, &other));
        merge(of->tally, &other);
    }
    return link->has_mate ? pass(of, link->partners, SENDS, &other) : MPI_SUCCESS;
}

const char *krill_mpi_reduce(void *opened, krill_tally *tally) {
    krill_mpi_link *link = opened;
    if (link->is_deserted || link->has_left) {
        tally->failure = KRILL_DESERTED;
        return NULL;
    }
    const int error = reduce(&(reduction){link, tally->failure != 0, tally});
    link->is_deserted = tally->failure == KRILL_DESERTED;
    return krill_mpi_why_not(error);
}

void krill_mpi_say_farewell(krill_mpi_link *link) {
    for (krill_mpi_partner *p = link->partners; p < link->partners + link->partner_count; p++)
        MPI_Isend(&farewell, offsetof(krill_tally, maxima), MPI_BYTE, p->rank, KRILL_TALLY_TAG,
                  link->communicator, &p->farewell);
}

/* Whether a message with that tag has come. */
static bool has_come(const krill_mpi_link *link, int from, int tag) {
    int is_there = 0;
    MPI_Iprobe(from, tag, link->communicator, &is_there, MPI_STATUS_IGNORE);
    return is_there;
}

bool krill_mpi_have_all_left(krill_mpi_link *link) {
    bool have_all = true;
    for (krill_mpi_partner *p = link->partners; p < link->partners + link->partner_count; p++) {
        while (!p->has_left && has_come(link, p->rank, KRILL_TALLY_TAG)) {
            krill_tally taken;
            MPI_Recv(&taken, sizeof taken, MPI_BYTE, p->rank, KRILL_TALLY_TAG, link->communicator,
                     MPI_STATUS_IGNORE);
            p->has_left = taken.sum_count == farewell.sum_count;
        }
        int is_sent = 0;
        MPI_Test(&p->farewell, &is_sent, MPI_STATUS_IGNORE);
        have_all = have_all && p->has_left && is_sent;
    }
    return have_all;
}

void krill_mpi_raise_alarm(void *opened) {
    krill_mpi_link *link = opened;
    for (int p = 0; !link->has_raised_alarm && p < link->partner_count; p++)
        MPI_Isend(NULL, 0, MPI_BYTE, link->partners[p].rank, KRILL_ALARM_TAG, link->communicator,
                  &link->partners[p].alarm);
    link->has_raised_alarm = true;
}

bool krill_mpi_hears_alarm(void *link) {
    return has_come(link, MPI_ANY_SOURCE, KRILL_ALARM_TAG);
}

void krill_mpi_end_alarm(void *opened) {
    krill_mpi_link *link = opened;
    for (int p = 0; p < link->partner_count; p++)
        MPI_Recv(NULL, 0, MPI_BYTE, link->partners[p].rank, KRILL_ALARM_TAG, link->communicator,
                 MPI_STATUS_IGNORE);
    for (int p = 0; p < link->partner_count; p++)
        MPI_Wait(&link->partners[p].alarm, MPI_STATUS_IGNORE);
    link->has_raised_alarm = false;
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */
