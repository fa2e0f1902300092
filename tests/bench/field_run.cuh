// The measurement of one field system.
#ifndef KRILL_BENCH_FIELD_RUN_CUH
#define KRILL_BENCH_FIELD_RUN_CUH

#include "tests/bench/groups.cuh"
#include "tests/bench/system.cuh"
#include "tests/bench/table.cuh"

struct FieldTimes {
    double setup, solve, refresh; // Milliseconds.
    double iterations;
    double peak; // The solver's memory over that of the CSR arrays.
};

struct FieldSetting {
    std::string options;
    double rtol;
    int64_t most_iterations;
    bool with_coordinates = false;
    bool may_run_out = false; // Reaching the limit then counts, with the time that it took.
};

// Throws if Krill refuses the system, leaves it unsolved or gives a wrong answer.
FieldTimes measure_field(const Bench &bench, const System &system, const FieldSetting &setting);

// Adds a figure, the most that it may be, and the verdict. A bar of zero is none.
void add_judged(Row &row, Judge &judge, const char *format, double value, double most);

// Those that the command line asks for: none if it names no folder.
std::vector<field_case> wanted_field_cases(const Bench &bench);
field_source usual_source(const Bench &bench, const field_case &goal);

// A monitor that stops a solve once the steady clock has passed `deadline`, which is a time point.
int32_t is_late(void *deadline, int64_t iteration, double residual);

#endif
