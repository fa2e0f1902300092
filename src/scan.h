/* Prefix sums of any krill_type, in a context's memory. */
#ifndef KRILL_SRC_SCAN_H
#define KRILL_SRC_SCAN_H

#include "src/context.h"

/* to[i] = the sum of `from` before i, or up to and including i. `to` may be `from`. */
krill_status krill_run_scan(krill_context *context, int32_t type, int64_t count, bool inclusive,
                            const void *from, void *to);

#endif
