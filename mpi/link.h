/* The transport of src/distributed/transport.h over MPI. */
#ifndef KRILL_MPI_LINK_H
#define KRILL_MPI_LINK_H

#include "src/distributed/transport.h"

#include <krill/mpi.h>

enum { KRILL_SWAP_TAG, KRILL_TALLY_TAG, KRILL_ALARM_TAG };

/* A rank that this one meets in every reduction. */
typedef struct krill_mpi_partner {
    int rank;
    bool has_left;
    MPI_Request alarm, farewell;
} krill_mpi_partner;

typedef struct krill_mpi_link {
    MPI_Comm communicator; /* a duplicate; null once it is freed */
    int rank, size;
    int under_way;
    MPI_Request *requests; /* two for each rank */
    MPI_Status *statuses;

    /* In recursive doubling, the first of a pair speaks for both. A mate comes first. */
    bool has_mate, speaks;
    int partner_count;
    krill_mpi_partner partners[32];
    bool is_deserted, has_raised_alarm;

    /* For links.c. */
    int64_t name; /* the same on all its ranks, and on none another link's */
    int32_t users, turns;
    bool has_left;
    struct krill_mpi_link *next;
} krill_mpi_link;

/* Null for MPI_SUCCESS, else MPI's words, until this thread's next failure. An error comes back
 * only if the caller's communicator has a handler that returns. */
const char *krill_mpi_why_not(int error);

/* Returns from the calling function unless an MPI call succeeds. */
#define KRILL_MPI_TRY(call)                                                                        \
    do {                                                                                           \
        const int tried = (call);                                                                  \
        if (tried != MPI_SUCCESS) return tried;                                                    \
    } while (0)

/* links.c: a link on the ranks of a communicator, with one more user, and that user's end. */
const char *krill_mpi_open_link(MPI_Comm communicator, krill_mpi_link **opened);
void krill_mpi_close_link(void *opened);

/* reduce.c */

void krill_mpi_find_partners(krill_mpi_link *link);
const char *krill_mpi_reduce(void *opened, krill_tally *tally);

/* Takes this rank's part in the others' next reduction, if they make one, without waiting. */
void krill_mpi_say_farewell(krill_mpi_link *link);

/* After that, whether all its partners have left too, so that no message is under way. */
bool krill_mpi_have_all_left(krill_mpi_link *link);

void krill_mpi_raise_alarm(void *opened);
bool krill_mpi_hears_alarm(void *link);
void krill_mpi_end_alarm(void *opened);

#endif
