#include "src/distributed/nccl.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* As nccl.h has had them since version 2.7. */
enum { SUCCESS = 0, BYTES = 0 };
typedef struct calls {
    const char *(*error_string)(int result);
    int (*unique_id)(krill_nccl_id *id);
    int (*init_rank)(void **communicator, int size, krill_nccl_id id, int rank);
    int (*abort)(void *communicator);
    int (*async_error)(void *communicator, int *result);
    int (*group_start)(void);
    int (*group_end)(void);
    int (*send)(const void *from, size_t count, int type, int to, void *communicator, void *stream);
    int (*receive)(void *to, size_t count, int type, int from, void *communicator, void *stream);
    int (*all_gather)(const void *own, void *all, size_t count, int type, void *communicator,
                      void *stream);
} calls;

static const char *const names[] = {"ncclGetErrorString",
                                    "ncclGetUniqueId",
                                    "ncclCommInitRank",
                                    "ncclCommAbort",
                                    "ncclCommGetAsyncError",
                                    "ncclGroupStart",
                                    "ncclGroupEnd",
                                    "ncclSend",
                                    "ncclRecv",
                                    "ncclAllGather"};
enum { CALLS = sizeof names / sizeof *names };
_Static_assert(sizeof(calls) == CALLS * sizeof(void *), "each call has a name");

struct krill_nccl {
    calls call;
    void *communicator;
};

static const char *why_not(const krill_nccl *nccl, int result) {
    return result == SUCCESS ? NULL : nccl->call.error_string(result);
}

/* The library has threads of its own, so it is never unloaded. */
const char *krill_load_nccl(const char *name, krill_nccl **made) {
    *made = calloc(1, sizeof **made);
    if (!*made) return "host memory ran out";
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    void *found[CALLS] = {NULL};
    for (int32_t c = 0; c < CALLS; c++)
        if (!library || !(found[c] = dlsym(library, names[c])))
            return dlerror(); /* NOLINT(concurrency-mt-unsafe): each thread has its own */
    memcpy(&(*made)->call, found, sizeof found);
    return NULL;
}

const char *krill_make_nccl_id(const krill_nccl *nccl, krill_nccl_id *id) {
    return why_not(nccl, nccl->call.unique_id(id));
}

const char *krill_join_nccl(krill_nccl *nccl, krill_nccl_id id, int32_t rank, int32_t size) {
    void *communicator = NULL;
    const int result = nccl->call.init_rank(&communicator, size, id, rank);
    if (result == SUCCESS) nccl->communicator = communicator;
    return why_not(nccl, result);
}

void krill_close_nccl(krill_nccl *nccl) {
    if (nccl && nccl->communicator) nccl->call.abort(nccl->communicator);
    free(nccl);
}

const char *krill_nccl_exchange(const krill_nccl *nccl, const krill_messages *messages,
                                void *stream) {
    const calls *call = &nccl->call;
    int result = call->group_start();
    if (result != SUCCESS) return why_not(nccl, result);
    for (int32_t n = 0; n < messages->neighbour_count && result == SUCCESS; n++) {
        const krill_swap swap = krill_swap_with(messages, n);
        if (swap.out_bytes > 0)
            result =
                call->send(swap.out, swap.out_bytes, BYTES, swap.rank, nccl->communicator, stream);
        if (swap.in_bytes > 0 && result == SUCCESS)
            result =
                call->receive(swap.in, swap.in_bytes, BYTES, swap.rank, nccl->communicator, stream);
    }
    const int ended = call->group_end();
    return why_not(nccl, result == SUCCESS ? ended : result);
}

const char *krill_nccl_gather(const krill_nccl *nccl, const void *own, void *all, size_t bytes,
                              void *stream) {
    return why_not(nccl, nccl->call.all_gather(own, all, bytes, BYTES, nccl->communicator, stream));
}

const char *krill_nccl_failure(const krill_nccl *nccl) {
    int found = SUCCESS;
    const int result = nccl->call.async_error(nccl->communicator, &found);
    return why_not(nccl, result == SUCCESS ? found : result);
}
