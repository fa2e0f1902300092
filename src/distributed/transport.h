/* How ranks reach each other: the table that libkrill_mpi, or the caller's own functions, fill.
 * No inline function here may call into libkrill, whose inner symbols are hidden. */
#ifndef KRILL_SRC_DISTRIBUTED_TRANSPORT_H
#define KRILL_SRC_DISTRIBUTED_TRANSPORT_H

#include <krill/solver.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What a reduction combines. A rank that has failed brings no numbers, and so can meet the others
 * in whichever reduction they have come to. */
enum { KRILL_TALLY_SUMS = 256, KRILL_TALLY_MAXIMA = 16 };
typedef struct krill_tally {
    int64_t failure; /* 0 for none. The largest wins, and voids the rest */
    int32_t sum_count, maximum_count;
    int64_t maxima[KRILL_TALLY_MAXIMA];
    double sums[KRILL_TALLY_SUMS];
} krill_tally;

/* The least failure: two ranks have met in reductions of different shapes. The greatest: a rank has
 * closed its link, so that no reduction on it can succeed any more. */
enum { KRILL_OUT_OF_STEP = 1 };
#define KRILL_DESERTED INT64_MAX

/* A message each way between two ranks. Both must list it, even if one way is empty. The sizes are
 * multiples of 4. */
typedef struct krill_swap {
    int32_t rank;
    const void *out;
    void *in;
    size_t out_bytes, in_bytes;
} krill_swap;

#define KRILL_LONGEST_MESSAGE (UINT64_C(4) * INT32_MAX)

typedef struct krill_place {
    int32_t rank, size;
    int32_t rank_on_node;     /* negative if unknown */
    bool takes_device_memory; /* whether swaps are known to work on it */
    int32_t turn;             /* how often its link was opened before, for other solvers */
} krill_place;

/* Each function returns null, or why it failed. */
typedef struct krill_transport {
    const char *version; /* of the library that filled it, which must be this one's */

    /* Makes the `link` that the others take, from a communicator or the like. Collective. */
    const char *(*open)(const void *handle, void **link, krill_place *place);
    void (*close)(void *link);

    /* Gives every rank the same totals, added in an order that depends on the size alone. While a
     * rank that has failed waits here, it answers every swap with nothing. */
    const char *(*reduce)(void *link, krill_tally *tally);

    /* The rest is null if the ranks have only the caller's own exchange. */

    /* from[r] = what rank r has in to[this rank] */
    const char *(*trade)(void *link, const int64_t *to, int64_t *from);

    /* Swaps with distinct ranks come in rounds, of which one at a time is under way. */
    const char *(*start)(void *link, const krill_swap *swap);
    const char *(*finish)(void *link);

    /* For ranks that wait elsewhere. An alarm reaches all, if each that hears it raises it too.
     * Once all know of it, all end it together. */
    void (*raise_alarm)(void *link);
    bool (*hears_alarm)(void *link);
    void (*end_alarm)(void *link);
} krill_transport;

/* Makes later set-ups use a transport, or none if it is null. This is exported for libkrill_mpi
 * alone: no installed header declares it, and it may change with any version. */
KRILL_API krill_status krill_private_set_transport(krill_solver *solver,
                                                   const krill_transport *transport,
                                                   const void *handle);

#endif
