#include "tests/mpi/traffic.h"

#include "kernels/runtime/doubling.h"
#include "mpi/link.h"

/* Until it is taken, it counts the passes of reductions in their place. */
static traffic sent;

KRILL_API int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                        MPI_Comm comm, MPI_Request *request) {
    int size = 0;
    MPI_Type_size(datatype, &size);
    if (tag == KRILL_TALLY_TAG) {
        sent.reductions++;
        sent.reduction_bytes += (double)count * size;
    } else {
        sent.messages++;
        sent.bytes += (double)count * size;
    }
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

traffic take_traffic(void) {
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const krill_doubling doubling = krill_doubling_of(size);
    const bool has_mate = rank < 2 * doubling.pairs;
    int passes = has_mate;
    for (int distance = 1; distance < doubling.groups; distance *= 2) passes++;
    traffic taken = sent;
    if (!(has_mate && rank % 2) && passes > 0) taken.reductions /= passes;
    sent = (traffic){0, 0, 0, 0};
    return taken;
}
