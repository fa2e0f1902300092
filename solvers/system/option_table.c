#include "solvers/system/option_table.h"

#include "solvers/krylov/methods.h"
#include "solvers/precond/amg/parts.h"
#include "solvers/precond/kinds.h"

const char *const krill_option_prefixes[] = {"inner",  "coarse", "field1", "field2",
                                             "field3", "field4", "field5", "field6",
                                             "field7", "field8", NULL};

const char *const krill_backend_names[] = {"auto", "cpu", "gpu", NULL};
static const char *const guess_names[] = {"x", "zero", NULL};
static const char *const base_names[] = {"0", "1", NULL};
static const char *const check_names[] = {"auto", "always", "never", NULL};
static const char *const debug_names[] = {"off", "on", NULL};
static const char *const norm_names[] = {"2", "1", "max", NULL};
static const char *const reference_names[] = {"b", "r0", NULL};
static const char *const test_names[] = {"scaled", "plain", NULL};
static const char *const require_names[] = {"both", "either", NULL};
static const char *const reuse_names[] = {"auto", "keep", "refresh", "rebuild", NULL};
static const char *const nullspace_names[] = {"none", "constant", NULL};
static const char *const stored_names[] = {"full", "upper", "lower", NULL};
static const char *const trisolve_names[] = {"auto", "levels", "flags", NULL};
static const char *const hierarchy_names[] = {"auto", "single", "double", NULL};
static const char *const gpu_aware_names[] = {"auto", "yes", "no", NULL};
static const char *const transport_names[] = {"mpi", "nccl", NULL};
static const char *const shared_b_names[] = {"parts", "whole", NULL};
static const char *const log_names[] = {"none", "summary", "iterations", "calls", NULL};
static const char *const ordering_names[] = {"auto", "amf", "nd", NULL};
static const char *const split_names[] = {"auto", "additive", "multiplicative", "schur", "saddle",
                                          "cpr",  NULL};
static const char *const schur_names[] = {"auto", "diagonal", "explicit", "lsc", "augmented", NULL};
static const char *const cycle_names[] = {"v", "w", NULL};

#define FIELD(field, key, kind, choices, by_default, traits, help)                                 \
    { offsetof(krill_options, field), {#key, choices, by_default, help}, kind, traits }
#define ROW(key, ...) FIELD(key, key, __VA_ARGS__)
#define COMMON(key, ...) FIELD(common.key, key, __VA_ARGS__)
#define SPLIT(key, ...) FIELD(split.key, key, __VA_ARGS__)
#define AMG(key, ...) FIELD(amg.key, key, __VA_ARGS__)

const krill_option krill_option_table[] = {
    COMMON(backend, KRILL_CHOICE, krill_backend_names, "auto", KRILL_OUTERMOST,
           "Where to solve; auto takes a GPU if there is one and it pays"),
    ROW(method, KRILL_CHOICE, krill_method_names, "auto", 0,
        "The Krylov method; some need a symmetric or Hermitian matrix"),
    ROW(precond, KRILL_CHOICE, krill_precond_names, "auto", 0,
        "The preconditioner; callback is one that a program supplies, and solver takes the options "
        "that start with inner_"),
    ROW(rtol, KRILL_TOLERANCE, NULL, NULL, 0,
        "Converged means |b - Ax| <= max(rtol * reference, atol); by default 1e-8, or 1e-5 in "
        "single precision, or else what rounding allows"),
    ROW(atol, KRILL_TOLERANCE, NULL, "0", 0, "The absolute tolerance of that test"),
    ROW(maxit, KRILL_COUNT, NULL, "10000", 0, "The most iterations in one solve"),
    ROW(minit, KRILL_COUNT, NULL, "0", 0, "The fewest iterations before a solve may converge"),
    ROW(dxtol, KRILL_TOLERANCE, NULL, "0", 0,
        "Unless 0, the most that the last iteration may change an element of x"),
    ROW(require, KRILL_CHOICE, require_names, "both", 0,
        "With dxtol, whether both the residual and the change in x must be small, or either"),
    ROW(divtol, KRILL_TOLERANCE, NULL, "0", 0,
        "Unless 0, the growth of the residual at which a solve has diverged"),
    ROW(norm, KRILL_CHOICE, norm_names, "2", 0, "The norm of the test and of the report"),
    ROW(relative_to, KRILL_CHOICE, reference_names, "b", 0,
        "The reference of rtol: b, or the initial residual"),
    ROW(test, KRILL_CHOICE, test_names, "scaled", 0,
        "Whether rtol must also hold with every equation on one scale, or only as it stands"),
    ROW(reuse, KRILL_CHOICE, reuse_names, "auto", 0,
        "What an update of the values does to the preconditioner"),
    ROW(recycle, KRILL_COUNT, NULL, NULL, KRILL_OUTERMOST,
        "The earlier solutions that improve a guess, up to 8; by default 4, or 0 with guess=zero"),
    ROW(restart, KRILL_SIZE, NULL, NULL, 0,
        "The iterations between restarts of GMRES; by default 30, or up to 100 with split"),
    ROW(modified, KRILL_FRACTION, NULL, "0", 0,
        "For ilu, the share of the dropped fill that goes to the diagonal, from 0 to 1"),
    ROW(fill, KRILL_TOLERANCE, NULL, NULL, 0,
        "For ilut, the most entries in the factors, as a multiple of the matrix's; usually 10"),
    ROW(drop, KRILL_FRACTION, NULL, NULL, 0,
        "For ilut, the size under which entries of the scaled factors are dropped; usually 0.01"),
    ROW(ordering, KRILL_CHOICE, ordering_names, "auto", 0,
        "For direct, approximate minimum fill or nested dissection; auto takes the second where it "
        "pays"),
    ROW(factor_memory, KRILL_COUNT, NULL, NULL, 0,
        "For direct, the most MiB of host memory on a rank; 0 keeps auto from choosing it"),
    COMMON(trisolve, KRILL_CHOICE, trisolve_names, "auto", 0,
           "How a triangular solve orders its rows: level by level, or by waiting on flags"),
    AMG(hierarchy, KRILL_CHOICE, hierarchy_names, "auto", 0,
        "The precision in which amg keeps its levels"),
    AMG(coarsening, KRILL_CHOICE, krill_coarsening_names, NULL, KRILL_BY_LEVEL,
        "The aggregation of amg. This and the next four take a value for each level, as in 2/4"),
    AMG(threshold, KRILL_FRACTION, NULL, NULL, KRILL_BY_LEVEL,
        "The share of a node's strongest link that makes a link strong; usually 0.05"),
    AMG(smoother, KRILL_CHOICE, krill_smoother_names, NULL, KRILL_BY_LEVEL, "The smoother of amg"),
    AMG(degree, KRILL_SIZE, NULL, NULL, KRILL_BY_LEVEL,
        "Its steps before and after the coarse correction, up to 8; by default 2"),
    AMG(cycle, KRILL_CHOICE, cycle_names, NULL, KRILL_BY_LEVEL,
        "Whether a level visits the next once or twice"),
    AMG(coarsest, KRILL_SIZE, NULL, "100", 0, "The rows at which amg stops coarsening"),
    AMG(coarse, KRILL_CHOICE, krill_coarse_solve_names, "direct", 0,
        "How that level is solved; solver takes the options that start with coarse_"),
    SPLIT(split, KRILL_CHOICE, split_names, "auto", 0,
          "How precond=split joins its fields, whose solvers take the options that start with "
          "field1_ and so on"),
    SPLIT(schur, KRILL_CHOICE, schur_names, "auto", 0, "Its approximation of the Schur complement"),
    SPLIT(fields, KRILL_SIZE, NULL, NULL, KRILL_BY_LEVEL | KRILL_OF_DATA,
          "The field of each unknown of a node, as in 1/1/1/2"),
    ROW(block, KRILL_SIZE, NULL, NULL, KRILL_OF_DATA,
        "The unknowns per node, interleaved; by default 1, or for amg what the pattern shows"),
    ROW(nullspace, KRILL_CHOICE, nullspace_names, "none", KRILL_OF_DATA,
        "The null space of a singular matrix, which is removed from b and x"),
    COMMON(stored, KRILL_CHOICE, stored_names, "full", KRILL_OF_DATA | KRILL_OUTERMOST,
           "The part of the matrix that is given; the rest is its conjugate transpose"),
    ROW(guess, KRILL_CHOICE, guess_names, "x", KRILL_OF_DATA | KRILL_OUTERMOST,
        "Start from x, or from zero without reading x"),
    COMMON(base, KRILL_CHOICE, base_names, NULL, KRILL_OF_DATA | KRILL_OUTERMOST,
           "The first index; by default 1 in Fortran, 0 in C"),
    COMMON(name, KRILL_LABEL, NULL, NULL, KRILL_OUTERMOST,
           "A label for messages, logs and KRILL_OPTIONS"),
    COMMON(log, KRILL_CHOICE, log_names, "none", 0, "What to print on standard error"),
    COMMON(device, KRILL_COUNT, NULL, NULL, KRILL_OUTERMOST,
           "The GPU's number; by default the one that holds the values, or the current one"),
    COMMON(gpu_aware, KRILL_CHOICE, gpu_aware_names, "auto", KRILL_OUTERMOST,
           "Whether MPI may be given device memory"),
    COMMON(transport, KRILL_CHOICE, transport_names, "mpi", KRILL_OUTERMOST,
           "What carries the sums and halos of iterations on GPUs; nccl stands for RCCL too"),
    ROW(shared_b, KRILL_CHOICE, shared_b_names, "parts", KRILL_OUTERMOST,
        "Whether the ranks that share a row each give a part of its b, or all of it"),
    COMMON(check, KRILL_CHOICE, check_names, "auto", KRILL_OUTERMOST,
           "When the kernels check indices; a solver always does"),
    COMMON(debug, KRILL_CHOICE, debug_names, "off", KRILL_OUTERMOST,
           "Wait after every GPU launch, so that a failure shows where it happens"),
    /* One without help is for Krill's own tests, and is listed nowhere. Those come last. */
    COMMON(max_blocks, KRILL_COUNT, NULL, "0", KRILL_OUTERMOST, NULL),
    {.offset = 0}};

const krill_option_description *krill_option_describe(int32_t number) {
    for (const krill_option *row = krill_option_table; row->about.help; row++)
        if (row - krill_option_table == number) return &row->about;
    return NULL;
}
