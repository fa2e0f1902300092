/* What the bodies of halo.h and offdiag.h share. */
#ifndef KRILL_KERNELS_SPARSE_GRAPH_HALO_SHARED_H
#define KRILL_KERNELS_SPARSE_GRAPH_HALO_SHARED_H

#include "kernels/runtime/basics.h"
#include "kernels/sparse/graph/halo.h"

KRILL_BODY int64_t global_number(const krill_numbering *numbering, int64_t local) {
    if (local >= numbering->owned) return numbering->ghost_numbers[local - numbering->owned];
    return local < 0 ? -1 : numbering->first + local;
}

#endif
