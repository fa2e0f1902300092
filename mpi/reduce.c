/* The reduction, by recursive doubling over plain messages. MPI_Allreduce would not do: it promises
 * no order, nor even the same bits on every rank, and it needs every rank to know the length. */
#include "mpi/link.h"

#include <stdlib.h>

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it cannot follow requests into a function. */

typedef struct reduction {
    const krill_mpi_link *link;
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

/* Sends the tally to one rank, and takes that of another. Either may be MPI_PROC_NULL. */
static int pass(const reduction *of, int to, int from, krill_tally *taken) {
    MPI_Comm communicator = of->link->communicator;
    const size_t bytes =
        offsetof(krill_tally, sums) + (size_t)of->tally->sum_count * sizeof *taken->sums;
    MPI_Request requests[2];
    KRILL_MPI_TRY(
        MPI_Irecv(taken, sizeof *taken, MPI_BYTE, from, KRILL_TALLY_TAG, communicator, requests));
    KRILL_MPI_TRY(MPI_Isend(of->tally, (int)bytes, MPI_BYTE, to, KRILL_TALLY_TAG, communicator,
                            requests + 1));
    return await(of, requests);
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
    const krill_doubling doubling = krill_doubling_at(of->link->rank, of->link->size);
    krill_tally other;
    other.failure = other.sum_count = other.maximum_count = 0;
    if (!doubling.speaks) {
        KRILL_MPI_TRY(pass(of, doubling.mate, doubling.mate, &other));
        *of->tally = other;
        return MPI_SUCCESS;
    }
    if (doubling.mate >= 0) {
        KRILL_MPI_TRY(pass(of, MPI_PROC_NULL, doubling.mate, &other));
        merge(of->tally, &other);
    }
    for (int32_t distance = 1; distance < doubling.groups; distance *= 2) {
        const int rank = krill_first_of_group(&doubling, krill_group_across(&doubling, distance));
        KRILL_MPI_TRY(pass(of, rank, rank, &other));
        merge(of->tally, &other);
    }
    return doubling.mate >= 0 ? pass(of, doubling.mate, MPI_PROC_NULL, &other) : MPI_SUCCESS;
}

const char *krill_mpi_reduce(void *link, krill_tally *tally) {
    return krill_mpi_why_not(reduce(&(reduction){link, tally->failure != 0, tally}));
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */
