#include "tests/bench/kernels.cuh"

bool run_sparse_group(const Bench &) {
    return false;
}
