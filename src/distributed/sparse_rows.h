/* Exchanges of sparse rows over the halo or route of those rows. Each is collective, and arrays are
 * in the back end's memory. */
#ifndef KRILL_SRC_DISTRIBUTED_SPARSE_ROWS_H
#define KRILL_SRC_DISTRIBUTED_SPARSE_ROWS_H

#include "src/distributed/numbering.h"

/* Gives the rows that arrive, in borrowed arrays, with 64-bit starts and 64-bit global columns in
 * the order that they had. Values can then follow over the kept route `of_entries`, whose owned
 * items are the entries of the owned rows. */
krill_status krill_fetch_ghost_rows(krill_context *context, const krill_halo *halo,
                                    const krill_csr *pattern, krill_numbering columns,
                                    krill_csr *arrived, krill_halo *of_entries);

/* A rank's own rows, and the same with those that have arrived after them. */
typedef struct krill_extended {
    krill_csr own, all; /* kept, with 32-bit indices */
    krill_halo of_entries;
} krill_extended;

/* The same, to give that. Its columns are those of a new halo on `partition`, which has all that
 * they name, with the `width` - 1 after each. */
krill_status krill_extend_rows(krill_context *context, const krill_halo *halo,
                               const krill_csr *pattern, krill_numbering columns,
                               const krill_partition *partition, int32_t width,
                               krill_extended *made, krill_halo *of_columns);

#endif
