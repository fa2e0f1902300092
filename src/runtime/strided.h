/* Between the caller's checked views, anywhere, and consecutive elements where the kernels run. */
#ifndef KRILL_SRC_RUNTIME_STRIDED_H
#define KRILL_SRC_RUNTIME_STRIDED_H

#include "src/runtime/context.h"

/* Copies `count` elements between any two views of one type. */
krill_status krill_transfer(krill_context *context, int64_t count, const krill_array *from,
                            const krill_array *to);

/* Waits for `count` elements of an array of either integer type, in the host's memory. */
krill_status krill_fetch_integers(krill_context *context, int64_t count, const krill_array *from,
                                  int64_t *to);

/* Whether an array with elements is where the back end's kernels can work on it, and aligned for
 * them. */
krill_status krill_is_at_home(krill_context *context, const krill_array *array, bool *at_home);

typedef enum krill_staging {
    KRILL_STAGE_CONTENTS, /* the array itself if kernels can use it, else a borrowed copy */
    KRILL_STAGE_ROOM,     /* the same, but a copy is not filled */
    KRILL_STAGE_COPY      /* always a copy */
} krill_staging;

krill_status krill_stage(krill_context *context, const krill_array *array, int64_t count,
                         krill_staging staging, void **data);

krill_status krill_stage_indices(krill_context *context, const krill_array *array, int64_t count,
                                 int32_t base, krill_indices *indices);

/* Makes the array hold what kernels wrote to the `data` that krill_stage gave for it. */
krill_status krill_unstage(krill_context *context, const krill_array *array, int64_t count,
                           const void *data);

#endif
