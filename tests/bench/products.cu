#include "tests/bench/kernels.cuh"

bool run_product_group(const Bench &) {
    return false;
}
