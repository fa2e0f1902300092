/* The vendor's scan and sort, under rocPRIM's names. Slow to compile: include it sparingly. */
#ifndef KRILL_KERNELS_GPU_PRIMITIVES_H
#define KRILL_KERNELS_GPU_PRIMITIVES_H

#include "kernels/gpu/platform.h"

#ifdef __CUDACC__
#include "kernels/gpu/rocprim_on_cub.h"
#else
#include <iostream> /* older rocPRIM uses it without including it */

#include <rocprim/rocprim.hpp>
#endif

#include <cstdint>

/* rocPRIM cuts a scan that is past its limit into launches. In an exclusive one, each reads the
 * last input of the launch before, which a scan in place has overwritten. */
#ifdef ROCPRIM_GRID_SIZE_LIMIT
constexpr int64_t LONGEST_SCAN_IN_PLACE = ROCPRIM_GRID_SIZE_LIMIT / 2;
#else
constexpr int64_t LONGEST_SCAN_IN_PLACE = INT64_MAX;
#endif

/* Both vendors' calls would take an error that the caller's program left pending for their own. */
inline void clear_pending_error() {
    (void)hipGetLastError();
}

#endif
