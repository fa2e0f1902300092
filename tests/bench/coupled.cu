// Coupled systems: Stokes flow with no options, and CPR beside ILU on a reservoir.
#include "tests/bench/field_run.cuh"
#include "tests/bench/table.cuh"

namespace {

constexpr double rtol = 1e-8;
constexpr int64_t limit = 5000;
constexpr double most_iterations = 150, most_milliseconds = 500, least_gain = 3;
constexpr double small_flow = 1e5, large_flow = 1e6, reservoir_unknowns = 2e6;

const char *const caption =
    "Coupled systems from zero to 1e-8, with device arrays; the best wall "
    "clock in ms, after a run\n"
    "that warms up. Gain: the faster ILU's total, in at most 5000 iterations, over CPR's.";

// clang-format off
const Table table = {
    {"system", -18}, {"options", -35}, {"set-up", 7}, {"solve", 8}, {"refresh", 7}, {"peak", 5},
    {"its", 5},      {"bar", 3},       {"", 6},
    {"total", 8},    {"bar", 3},       {"", 6},
    {"gain", 5},     {"bar", 3},       {"", 6}};
// clang-format on

struct Bars {
    double iterations = 0, total = 0; // Zero stands for none.
    bool is_peer = false;
    double rival = 0; // The total that must be least_gain times as large.
};

// Returns the total.
double print_solve(const Bench &bench, const field_source &source, const System &system,
                   const std::string &options, const Bars &bars, Judge &judge) {
    const FieldTimes times =
        measure_field(bench, system, {options, rtol, limit, false, bars.is_peer});
    const double total = times.setup + times.solve, gain = bars.rival / total;
    Row row = {source.family + cell("-%.0f", source.unknowns) + cell("-%g", source.seed),
               options,
               cell("%.1f", times.setup),
               cell("%.1f", times.solve),
               cell("%.1f", times.refresh),
               cell("%.2f", times.peak)};
    add_judged(row, judge, "%g", times.iterations, bars.iterations);
    add_judged(row, judge, "%.1f", total, bars.total);
    row.insert(row.end(), {shown(gain > 0, "%.2f", gain), shown(gain > 0, "%g", least_gain),
                           judge.verdict(gain > 0, gain >= least_gain, "met", "MISSED")});
    print_row(table, row);
    return total;
}

void print_reservoir(const Bench &bench, const field_source &source, Judge &judge) {
    const System system(source);
    Bars peer, bars;
    peer.is_peer = true;
    bars.rival = HUGE_VAL;
    for (const std::string block : {"", " block=2"})
        bars.rival =
            std::min(bars.rival, print_solve(bench, source, system,
                                             "method=bicgstab precond=ilu" + block, peer, judge));
    print_solve(bench, source, system, "split=cpr block=2", bars, judge);
}

} // namespace

bool run_coupled_group(const Bench &bench) {
    const char *const folder = bench.request.field_folder.c_str();
    if (*folder == '\0') {
        std::printf("\nThe coupled group is left out, since no --folder names its systems.\n");
        return true;
    }
    Judge judge{bench.request.iteration_limit == 0};
    print_heading(table, caption);
    for (int seed = 1; seed <= FIELD_MOST_SEED; seed++) {
        for (const double unknowns : {small_flow, large_flow}) {
            const field_source flow = {folder, "stokes", unknowns, seed};
            const Bars bars = {most_iterations, unknowns == large_flow ? most_milliseconds : 0};
            if (seed == 1 || field_is_present(&flow))
                judge.attempt("stokes",
                              [&] { print_solve(bench, flow, System(flow), "", bars, judge); });
        }
        const field_source reservoir = {folder, "twophase", reservoir_unknowns, seed};
        if (seed == 1 || field_is_present(&reservoir))
            judge.attempt("twophase", [&] { print_reservoir(bench, reservoir, judge); });
    }
    return judge.passed;
}
