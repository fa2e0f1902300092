#include "mpi/link.h"

#if defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

#include <stdlib.h>

/* A communicator in either language. A Fortran one cannot be converted until MPI is known to run.
 */
typedef struct handle {
    const MPI_Comm *in_c;
    int64_t in_fortran;
} handle;

const char *krill_mpi_why_not(int error) {
    static _Thread_local char text[MPI_MAX_ERROR_STRING];
    int length = 0;
    if (error == MPI_SUCCESS) return NULL;
    return MPI_Error_string(error, text, &length) == MPI_SUCCESS ? text : "MPI has failed";
}

static bool is_running(void) {
    int began = 0;
    int ended = 1;
    return MPI_Initialized(&began) == MPI_SUCCESS && began &&
           MPI_Finalized(&ended) == MPI_SUCCESS && !ended;
}

/* The standard has no such question, so each implementation is asked in its own way. */
static bool takes_device_memory(void) {
    int takes = 0;
#if defined(KRILL_FOR_NVIDIA) && defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT
    takes = MPIX_Query_cuda_support();
#elif defined(KRILL_FOR_AMD) && defined(MPIX_ROCM_AWARE_SUPPORT) && MPIX_ROCM_AWARE_SUPPORT
    takes = MPIX_Query_rocm_support();
#elif defined(KRILL_FOR_NVIDIA) && defined(MPIX_GPU_SUPPORT_CUDA)
    if (MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &takes) != MPI_SUCCESS) takes = 0;
#elif defined(KRILL_FOR_AMD) && defined(MPIX_GPU_SUPPORT_HIP)
    if (MPIX_GPU_query_support(MPIX_GPU_SUPPORT_HIP, &takes) != MPI_SUCCESS) takes = 0;
#endif
    return takes != 0;
}

static int find_place(MPI_Comm communicator, krill_place *place) {
    MPI_Comm node = MPI_COMM_NULL;
    int rank = 0;
    int size = 0;
    int rank_on_node = 0;
    KRILL_MPI_TRY(MPI_Comm_rank(communicator, &rank));
    KRILL_MPI_TRY(MPI_Comm_size(communicator, &size));
    KRILL_MPI_TRY(
        MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node));
    KRILL_MPI_TRY(MPI_Comm_rank(node, &rank_on_node));
    *place = (krill_place){rank, size, rank_on_node, takes_device_memory()};
    return MPI_Comm_free(&node);
}

static void close_link(void *opened) {
    krill_mpi_link *link = opened;
    if (!link) return;
    if (link->communicator != MPI_COMM_NULL && is_running()) MPI_Comm_free(&link->communicator);
    free(link->requests);
    free(link->statuses);
    free(link);
}

/* Null if memory ran out. */
static krill_mpi_link *new_link(const krill_place *place) {
    krill_mpi_link *link = malloc(sizeof *link);
    if (!link) return NULL;
    const size_t most = 2 * (size_t)place->size;
    *link = (krill_mpi_link){.communicator = MPI_COMM_NULL,
                             .rank = place->rank,
                             .size = place->size,
                             .requests = calloc(most, sizeof(MPI_Request)),
                             .statuses = calloc(most, sizeof(MPI_Status))};
    if (link->requests && link->statuses) return link;
    close_link(link);
    return NULL;
}

static const char *open_link(const void *given, void **opened, krill_place *place) {
    const handle *of = given;
    if (!is_running()) return "MPI is not initialized, or has been finalized";
    MPI_Comm communicator = of->in_c ? *of->in_c : MPI_Comm_f2c((MPI_Fint)of->in_fortran);
    if (communicator == MPI_COMM_NULL) return "the communicator is MPI_COMM_NULL";
    int joins_two = 0;
    int error = MPI_Comm_test_inter(communicator, &joins_two);
    if (joins_two) return "the communicator is an intercommunicator";
    if (error == MPI_SUCCESS) error = find_place(communicator, place);
    if (error != MPI_SUCCESS) return krill_mpi_why_not(error);

    krill_mpi_link *link = new_link(place);
    const int lacks = link == NULL;
    int any_lacks = 0;
    error = MPI_Allreduce(&lacks, &any_lacks, 1, MPI_INT, MPI_MAX, communicator);
    if (error == MPI_SUCCESS && link && !any_lacks) {
        error = MPI_Comm_dup(communicator, &link->communicator);
        *opened = link;
        if (error == MPI_SUCCESS) return NULL;
    }
    close_link(link);
    return error == MPI_SUCCESS ? "a rank is out of host memory" : krill_mpi_why_not(error);
}

static const char *trade(void *opened, const int64_t *to, int64_t *from) {
    const krill_mpi_link *link = opened;
    return krill_mpi_why_not(
        MPI_Alltoall(to, 1, MPI_INT64_T, from, 1, MPI_INT64_T, link->communicator));
}

static int words_in(size_t bytes) {
    return (int)(bytes / sizeof(uint32_t));
}

static const char *start(void *opened, const krill_swap *swap) {
    krill_mpi_link *link = opened;
    int error = MPI_Irecv(swap->in, words_in(swap->in_bytes), MPI_UINT32_T, swap->rank,
                          KRILL_SWAP_TAG, link->communicator, &link->requests[link->under_way++]);
    if (error == MPI_SUCCESS)
        error = MPI_Isend(swap->out, words_in(swap->out_bytes), MPI_UINT32_T, swap->rank,
                          KRILL_SWAP_TAG, link->communicator, &link->requests[link->under_way++]);
    if (error != MPI_SUCCESS) link->under_way = 0;
    return krill_mpi_why_not(error);
}

static const char *finish(void *opened) {
    krill_mpi_link *link = opened;
    const int count = link->under_way;
    link->under_way = 0;
    return krill_mpi_why_not(MPI_Waitall(count, link->requests, link->statuses));
}

static const krill_transport transport = {PACKAGE_VERSION, open_link, close_link, krill_mpi_reduce,
                                          trade,           start,     finish};

krill_status krill_solver_set_communicator(krill_solver *solver, MPI_Comm communicator) {
    return krill_private_set_transport(solver, &transport, &(handle){&communicator, 0});
}

krill_status krill_solver_set_fortran_communicator(krill_solver *solver, int64_t communicator) {
    return krill_private_set_transport(solver, &transport, &(handle){NULL, communicator});
}
