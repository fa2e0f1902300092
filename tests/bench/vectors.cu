#include "tests/bench/kernels.cuh"

bool run_vector_group(const Bench &) {
    return false;
}
