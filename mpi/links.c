/* The life of links. Solvers on the same ranks share one, so that ranks which call different
 * solvers meet all the same. A link lingers after its last user until its partners have left too,
 * since MPI could hand their late messages to a later communicator. */
#include "mpi/link.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static krill_mpi_link *links;
static int64_t last_name;
static bool awaits_the_end;

static void free_link(krill_mpi_link *link) {
    if (!link) return;
    free(link->requests);
    free(link->statuses);
    free(link);
}

/* Frees what it can, and returns whether a communicator is left. It needs the lock. */
static bool sweep(void) {
    bool is_any_left = false;
    for (krill_mpi_link **place = &links; *place;) {
        krill_mpi_link *link = *place;
        if (link->communicator != MPI_COMM_NULL && link->has_left && krill_mpi_have_all_left(link))
            MPI_Comm_free(&link->communicator);
        is_any_left = is_any_left || link->communicator != MPI_COMM_NULL;
        if (link->communicator != MPI_COMM_NULL || link->users > 0) {
            place = &link->next;
        } else {
            *place = link->next;
            free_link(link);
        }
    }
    return is_any_left;
}

static void leave(krill_mpi_link *link) {
    if (!link->has_left) krill_mpi_say_farewell(link);
    link->has_left = true;
}

/* MPI_Finalize calls this first. */
static int leave_all(MPI_Comm communicator, int key, void *value, void *state) {
    (void)communicator, (void)key, (void)value, (void)state;
    pthread_mutex_lock(&lock);
    for (krill_mpi_link *link = links; link; link = link->next) leave(link);
    while (sweep()) continue;
    pthread_mutex_unlock(&lock);
    return MPI_SUCCESS;
}

static int await_the_end(void) {
    if (awaits_the_end) return MPI_SUCCESS;
    int key = MPI_KEYVAL_INVALID;
    KRILL_MPI_TRY(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, leave_all, &key, NULL));
    KRILL_MPI_TRY(MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL));
    awaits_the_end = true;
    return MPI_Comm_free_keyval(&key);
}

void krill_mpi_close_link(void *opened) {
    krill_mpi_link *link = opened;
    pthread_mutex_lock(&lock);
    if (--link->users == 0) leave(link);
    sweep();
    pthread_mutex_unlock(&lock);
}

/* Threads that call MPI at once may well be in different solvers. */
static krill_mpi_link *link_in_use(MPI_Comm communicator) {
    int level = MPI_THREAD_MULTIPLE;
    MPI_Query_thread(&level);
    for (krill_mpi_link *link = links; link && level != MPI_THREAD_MULTIPLE; link = link->next) {
        int likeness = MPI_UNEQUAL;
        if (!link->has_left && !link->is_deserted)
            MPI_Comm_compare(link->communicator, communicator, &likeness);
        if (likeness == MPI_CONGRUENT) return link;
    }
    return NULL;
}

/* Null if memory ran out. */
static krill_mpi_link *new_link(MPI_Comm communicator) {
    krill_mpi_link *link = calloc(1, sizeof *link);
    if (!link) return NULL;
    MPI_Comm_rank(communicator, &link->rank);
    MPI_Comm_size(communicator, &link->size);
    krill_mpi_find_partners(link);
    link->requests = calloc(2 * (size_t)link->size, sizeof(MPI_Request));
    link->statuses = calloc(2 * (size_t)link->size, sizeof(MPI_Status));
    if (link->requests && link->statuses) return link;
    free_link(link);
    return NULL;
}

const char *krill_mpi_open_link(MPI_Comm communicator, krill_mpi_link **opened) {
    enum { LACKS, NEWEST, NAME, LESS_NAME, FACTS };
    krill_mpi_link *made = new_link(communicator);
    pthread_mutex_lock(&lock);
    sweep();
    krill_mpi_link *link = link_in_use(communicator);
    const int64_t name = link ? link->name : 0;
    const int64_t own[FACTS] = {!made, last_name, name, -name};
    int error = await_the_end();
    pthread_mutex_unlock(&lock);

    int64_t most[FACTS] = {0};
    if (error == MPI_SUCCESS)
        error = MPI_Allreduce(own, most, FACTS, MPI_INT64_T, MPI_MAX, communicator);
    const bool is_shared = link && most[NAME] == -most[LESS_NAME];
    if (error == MPI_SUCCESS && made && !most[LACKS] && !is_shared)
        error = MPI_Comm_dup(communicator, &made->communicator);
    if (error != MPI_SUCCESS || !made || most[LACKS]) {
        free_link(made);
        return error == MPI_SUCCESS ? "a rank is out of host memory" : krill_mpi_why_not(error);
    }
    pthread_mutex_lock(&lock);
    if (is_shared) {
        free_link(made);
    } else {
        made->name = last_name = most[NEWEST] + 1;
        made->next = links;
        link = links = made;
    }
    link->users++;
    pthread_mutex_unlock(&lock);
    *opened = link;
    return NULL;
}
