/* What the library has sent from this rank, as MPI's profiling interface sees it. */
#ifndef KRILL_TESTS_MPI_TRAFFIC_H
#define KRILL_TESTS_MPI_TRAFFIC_H

typedef struct traffic {
    double messages, bytes; /* of halos and gathers */
    double reductions, reduction_bytes;
} traffic;

/* Since the last call, for a solver on all ranks of the world. */
traffic take_traffic(void);

#endif
