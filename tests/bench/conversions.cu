#include "tests/bench/kernels.cuh"

bool run_conversion_group(const Bench &) {
    return false;
}
