#include "tests/bench/groups.cuh"

bool run_multigrid_group(const Bench &) {
    return false;
}
