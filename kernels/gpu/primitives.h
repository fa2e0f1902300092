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

#endif
