#include "tests/bench/groups.cuh"

bool run_triangular_group(const Bench &) {
    return false;
}
