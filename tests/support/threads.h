#ifndef KRILL_TESTS_SUPPORT_THREADS_H
#define KRILL_TESTS_SUPPORT_THREADS_H

#ifdef _OPENMP
#include <omp.h>
#endif

/* Sets the size of the CPU's team, and returns the one that was in force. */
static inline int use_threads(int count) {
#ifdef _OPENMP
    const int before = omp_get_max_threads();
    omp_set_num_threads(count);
    return before;
#else
    return count;
#endif
}

#endif
