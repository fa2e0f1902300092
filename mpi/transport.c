#include "mpi/link.h"

#if defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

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
    *place = (krill_place){rank, size, rank_on_node, takes_device_memory(), 0};
    return MPI_Comm_free(&node);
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

    krill_mpi_link *link = NULL;
    const char *why_not = krill_mpi_open_link(communicator, &link);
    if (why_not) return why_not;
    place->turn = link->turns;
    link->turns = (link->turns + 1) % INT32_MAX;
    *opened = link;
    return NULL;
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

static const krill_transport transport = {.version = PACKAGE_VERSION,
                                          .open = open_link,
                                          .close = krill_mpi_close_link,
                                          .reduce = krill_mpi_reduce,
                                          .trade = trade,
                                          .start = start,
                                          .finish = finish,
                                          .raise_alarm = krill_mpi_raise_alarm,
                                          .hears_alarm = krill_mpi_hears_alarm,
                                          .end_alarm = krill_mpi_end_alarm};

krill_status krill_solver_set_communicator(krill_solver *solver, MPI_Comm communicator) {
    return krill_private_set_transport(solver, &transport, &(handle){&communicator, 0});
}

krill_status krill_solver_set_fortran_communicator(krill_solver *solver, int64_t communicator) {
    return krill_private_set_transport(solver, &transport, &(handle){NULL, communicator});
}
