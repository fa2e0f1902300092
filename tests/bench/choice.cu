#include "tests/bench/groups.cuh"

bool run_choice_group(const Bench &) {
    return false;
}
