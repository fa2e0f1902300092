/* A context: one back end and its memory. It lets a program keep its arrays where the solver runs
 * without a GPU compiler of its own. A solver has its own context and needs none from the caller.
 */
#ifndef KRILL_CONTEXT_H
#define KRILL_CONTEXT_H

#include <krill/array.h>
#include <krill/status.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct krill_context krill_context;

typedef enum krill_backend_kind {
    KRILL_BACKEND_NONE = 0, /* in a report: the call failed before anything ran */
    KRILL_BACKEND_CPU = 1,
    KRILL_BACKEND_GPU = 2
} krill_backend_kind;

/* Opens a context. Of the options (null for none), `backend` chooses: `auto` takes the calling
 * thread's current GPU if there is one, and `gpu` without one is KRILL_ERROR_NO_GPU. One thread at
 * a time may use a context. On failure *context is null. */
KRILL_API krill_status krill_context_create(krill_context **context, const char *options);

/* Frees the context and all that was allocated from it, and sets *context to null. Harmless if it
 * is null already. */
KRILL_API krill_status krill_context_destroy(krill_context **context);

/* The back end of a context, or KRILL_BACKEND_NONE for a null one. */
KRILL_API krill_backend_kind krill_context_backend(const krill_context *context);

/* Allocates `length` elements of a krill_type in the back end's memory, not initialized, and
 * describes them in *array. */
KRILL_API krill_status krill_allocate(krill_context *context, int32_t type, int64_t length,
                                      krill_array *array);

/* Frees what krill_allocate gave, and empties *array. Harmless if it is empty already; any other
 * address is KRILL_ERROR_VALUE. */
KRILL_API krill_status krill_free(krill_context *context, krill_array *array);

/* Copies the first `count` elements of `from` to `to`, which have one type and do not overlap.
 * Each may be in host or device memory. The copy is complete on return. */
KRILL_API krill_status krill_copy(krill_context *context, int64_t count, krill_array from,
                                  krill_array to);

#ifdef __cplusplus
}
#endif

#endif
