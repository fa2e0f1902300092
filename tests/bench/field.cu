// Systems like those of real codes, with default options, beside hypre's recorded times.
#include "tests/bench/field_run.cuh"
#include "tests/bench/table.cuh"

#include <optional>

namespace {

// The other bars are in field/cases.inc.
constexpr double most_setup_share = 0.5, most_refresh_share = 0.25, least_solve_ratio = 2;
constexpr double most_growth = 1.5, rtol = 1e-6;
constexpr double other_scales[] = {0.1, 4};

const char *const speed_caption =
    "Field systems from zero to 1e-6, in double precision with device arrays; the best wall clock\n"
    "in ms, after a run that warms up. A family with +xyz has precond=amg, block and coordinates.\n"
    "hypre: its set-up plus solve, from a separate run on an H100 with seed 1. Ratio: that over\n"
    "Krill's total. Peak is the solver's device memory over that of the CSR arrays.";

// clang-format off
const Table speed_table = {
    {"family", -12}, {"seed", 4},
    {"set-up", 6},   {"bar", 4},   {"", 6},
    {"solve", 7},    {"bar", 5},   {"", 6},
    {"its", 4},      {"bar", 3},   {"", 6},
    {"total", 7},    {"bar", 3},   {"", 6},
    {"hypre", 5},    {"ratio", 5},
    {"refresh", 7},  {"bar", 5},   {"", 6},
    {"peak", 5},     {"bar", 3},   {"", 6}};

const Table size_table = {
    {"family", -12}, {"scale", 5},
    {"set-up", 6},   {"solve", 7}, {"refresh", 7}, {"peak", 5},
    {"its", 4},      {"bar", 3},   {"", 6},
    {"spread", 6},   {"bar", 3},   {"", 6}};
// clang-format on

const char *const size_caption =
    "Other sizes, with seed 1. Spread: of the iterations at this size and at the usual one, the\n"
    "larger count over the smaller.";

Row heading_of(const field_case &goal, double variant) {
    return {std::string(goal.family) + (goal.with_coordinates ? "+xyz" : ""), cell("%g", variant)};
}

// A failure is a missed bar, whose message follows `heading` in place of the figures.
std::optional<FieldTimes> attempt(const Bench &bench, const field_case &goal,
                                  const field_source &source, const Table &table, Row heading,
                                  Judge &judge) {
    try {
        const System system(source);
        const std::string options =
            goal.with_coordinates ? "precond=amg block=" + std::to_string(system.host->block) : "";
        return measure_field(bench, system,
                             {options, rtol, FIELD_MOST_ITERATIONS, goal.with_coordinates});
    } catch (const std::exception &error) {
        judge.passed = false;
        heading.push_back(std::string("MISSED: ") + error.what());
        print_row({table[0], table[1], {"", 0}}, heading);
        return std::nullopt;
    }
}

// Returns the iterations, or zero after a failure.
double print_speed(const Bench &bench, const field_case &goal, const field_source &source,
                   Judge &judge) {
    Row row = heading_of(goal, source.seed);
    const auto times = attempt(bench, goal, source, speed_table, row, judge);
    if (!times) return 0;
    const double total = times->setup + times->solve, hypre = goal.hypre_setup + goal.hypre_solve;
    add_judged(row, judge, "%.1f", times->setup, most_setup_share * goal.first_setup);
    add_judged(row, judge, "%.1f", times->solve, goal.hypre_fastest_solve / least_solve_ratio);
    add_judged(row, judge, "%g", times->iterations, goal.most_iterations);
    add_judged(row, judge, "%.1f", total, goal.most_total);
    row.insert(row.end(), {shown(hypre > 0, "%g", hypre), shown(hypre > 0, "%.2f", hypre / total)});
    add_judged(row, judge, "%.1f", times->refresh, most_refresh_share * goal.first_setup);
    add_judged(row, judge, "%.2f", times->peak, goal.most_memory);
    print_row(speed_table, row);
    return times->iterations;
}

struct OtherSize {
    const field_case *goal;
    field_source source;
    double usual_iterations; // Zero if the usual size failed, which makes the spread infinite.
};

void print_size(const Bench &bench, const OtherSize &size, Judge &judge) {
    const field_case &goal = *size.goal;
    Row row = heading_of(goal, size.source.unknowns / goal.unknowns);
    const auto times = attempt(bench, goal, size.source, size_table, row, judge);
    if (!times) return;
    const auto [fewer, more] = std::minmax(times->iterations, size.usual_iterations);
    row.insert(row.end(), {cell("%.1f", times->setup), cell("%.1f", times->solve),
                           cell("%.1f", times->refresh), cell("%.2f", times->peak)});
    add_judged(row, judge, "%g", times->iterations, goal.most_iterations);
    add_judged(row, judge, "%.2f", more / fewer, most_growth);
    print_row(size_table, row);
}

} // namespace

bool run_field_group(const Bench &bench) {
    const char *const folder = bench.request.field_folder.c_str();
    if (*folder == '\0') {
        std::printf("\nThe field group is left out, since no --folder names its systems.\n");
        return true;
    }
    const std::vector<field_case> goals = wanted_field_cases(bench);
    Judge judge{bench.request.iteration_limit == 0};
    std::vector<OtherSize> sizes;
    print_heading(speed_table, speed_caption);
    for (const field_case &goal : goals) {
        const double iterations = print_speed(bench, goal, usual_source(bench, goal), judge);
        for (int seed = 2; seed <= FIELD_MOST_SEED; seed++) {
            const field_source source = {folder, goal.family, goal.unknowns, seed};
            if (field_is_present(&source)) print_speed(bench, goal, source, judge);
        }
        for (const double scale : other_scales) {
            const field_source source = {folder, goal.family, scale * goal.unknowns, 1};
            if (field_is_present(&source)) sizes.push_back({&goal, source, iterations});
        }
    }
    if (!sizes.empty()) print_heading(size_table, size_caption);
    for (const OtherSize &size : sizes) print_size(bench, size, judge);
    return judge.passed;
}
