// krill-bench: times Krill beside the vendor's libraries on an NVIDIA GPU.
#include "examples/model_problems.h"
#include "tests/bench/field/field.h"
#include "tests/bench/groups.cuh"

#include <cstdio>
#include <cstdlib>

namespace {

struct Group {
    const char *name, *summary;
    bool (*run)(const Bench &);
};

// "loop" comes first, since it times each matrix's first set-up.
const Group groups[] = {
    {"loop", "set-up, update, short solves and transfers", run_loop_group},
    {"field", "systems like those of real codes, beside hypre's times", run_field_group},
    {"coupled", "Stokes flow, and CPR beside ILU", run_coupled_group},
    {"solvers", "Jacobi CG and BiCGStab beside cuSPARSE and cuBLAS", run_solver_group},
    {"vectors", "vector operations, scans and sorts", run_vector_group},
    {"conversions", "conversions between formats", run_conversion_group},
    {"products", "products with vectors and dense matrices", run_product_group},
    {"sparse", "sparse times sparse, and the masked product", run_sparse_group},
    {"prepared", "products with a prepared matrix", run_prepared_group},
    {"multigrid", "multigrid set-up, refresh and solve", run_multigrid_group},
    {"many", "sixteen right-hand sides at once", run_many_group},
    {"triangular", "ILU(0) beside cuSPARSE's triangular solves", run_triangular_group},
    {"choice", "auto beside each named setting", run_choice_group},
    {"variants", "single precision, complex, and shuffled unknowns", run_variant_group},
    {"backends", "small systems on the CPU and on the GPU", run_backend_group},
    {"scaling", "time and memory per unknown, up to 100 million", run_scaling_group},
};

void print_usage() {
    std::printf(
        "Usage: krill-bench [GROUP ...] [SYSTEM ...] [key=value ...] [--repeats N]\n"
        "                   [--iterations N] [--folder FOLDER] [FAMILY ...]\n\n"
        "  SYSTEM          a model problem, such as diffusion7:128, or the path of a field\n"
        "                  system's own folder, in place of the usual ones\n"
        "  key=value       an option for Krill\n"
        "  --repeats N     time exactly N runs of everything, after one that warms up\n"
        "  --iterations N  stop each solve after N iterations and judge nothing; for profilers\n"
        "  --folder FOLDER the systems of `field` and `coupled`, and more for `many` and\n"
        "                  `choice`, which tests/bench/field/generate.py writes\n"
        "  FAMILY          one of their families, such as icesheet, in place of all\n\n"
        "Exit status: 0 if every bar is met and all answers agree, 1 if not, 2 for bad usage or\n"
        "no usable GPU. The bars are for an H100.\n\n"
        "Groups, all by default:\n");
    for (const Group &group : groups) std::printf("  %-15s %s\n", group.name, group.summary);
}

const Group *find_group(const std::string &name) {
    for (const Group &group : groups)
        if (name == group.name) return &group;
    throw std::runtime_error("'" + name +
                             "' is no group, model problem, family or option; try --help");
}

// `text` is null if the flag was the last argument.
int64_t parse_count(const std::string &flag, const char *text) {
    char *end = nullptr;
    const long long count = text ? std::strtoll(text, &end, 10) : 0;
    if (count < 1 || count > INT32_MAX || *end != '\0')
        throw std::runtime_error(flag + " needs a positive whole number");
    return count;
}

std::string parse_folder(const char *text) {
    if (!text || *text == '\0') throw std::runtime_error("--folder needs a folder");
    return text;
}

int run(int argc, char **argv) {
    Request request;
    std::vector<const Group *> chosen;
    for (int at = 1; at < argc; at++) {
        const std::string word = argv[at];
        if (word == "--help") {
            print_usage();
            return 0;
        }
        if (word == "--repeats")
            request.sampling = {parse_count(word, argv[++at]), 0};
        else if (word == "--iterations")
            request.iteration_limit = parse_count(word, argv[++at]);
        else if (word == "--folder")
            request.field_folder = parse_folder(argv[++at]);
        else if (word[0] != '-' && word.find('=') != std::string::npos)
            request.krill_options += " " + word;
        else if (model_problem_is_named(word.c_str()) || word.find('/') != std::string::npos)
            request.systems.push_back(word);
        else if (field_is_family(word.c_str()))
            request.families.push_back(argv[at]);
        else
            chosen.push_back(find_group(word));
    }
    const bool names_field = !request.families.empty() ||
                             std::count(chosen.begin(), chosen.end(), find_group("field")) > 0;
    if (names_field && request.field_folder.empty())
        throw std::runtime_error("the field systems need --folder; try --help");
    if (chosen.empty())
        for (const Group &group : groups) chosen.push_back(&group);

    const Device device;
    const Bench bench = {request, device, measure_copy_bandwidth(device, request.sampling)};
    std::printf("Krill %s on %s; a device copy moves %.0f GB/s.\n", krill_version(),
                device_name().c_str(), 1e-9 * bench.copy_bandwidth);
    bool passed = true;
    for (const Group *group : chosen) passed = group->run(bench) && passed;
    return passed ? 0 : 1;
}

} // namespace

int main(int argc, char **argv) {
    try {
        return run(argc, argv);
    } catch (const std::exception &error) {
        std::fprintf(stderr, "krill-bench: %s\n", error.what());
        return 2;
    }
}
