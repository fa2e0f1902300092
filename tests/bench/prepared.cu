#include "tests/bench/kernels.cuh"

bool run_prepared_group(const Bench &) {
    return false;
}
