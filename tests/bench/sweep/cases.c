/* Cases of one form follow each other, so that its arrays are made once. */
#include "tests/bench/sweep/sweep.h"

/* clang-format off */
#define STREAM(name, form, timed, ...) {name, form, DO_NOTHING, timed, .given = {__VA_ARGS__}, true}
#define OTHER(name, form, timed, ...) {name, form, DO_NOTHING, timed, .given = {__VA_ARGS__}}

#define JACOBI "method=cg precond=jacobi block=1"
#define SETUP(name, form, ...) \
    {name, form, DO_NOTHING, DO_SETUP, DO_MULTIPLY, {0, 1, 1}, .options = __VA_ARGS__}
#define UPDATE(name, form, ...) \
    {name, form, DO_SETUP, DO_UPDATE, DO_MULTIPLY, {0, 1, 0}, .options = __VA_ARGS__}
#define STORAGE(name, form) \
    SETUP("setup, " name, form, JACOBI, "setup, CSR", 1), \
    UPDATE("update, " name, form, JACOBI, "update, CSR", 1)

/* A solve's time is that of an iteration. */
#define ITERATION(name, timed, vectors, ...) \
    {name, AS_ROWS, DO_SETUP, timed, .given = {vectors}, .options = __VA_ARGS__}
#define PRECONDITIONER(name) \
    SETUP(name " set-up", AS_ROWS, "method=cg precond=" name), \
    UPDATE(name " refresh", AS_ROWS, "method=cg reuse=refresh precond=" name), \
    ITERATION(name " CG", DO_SOLVE, 2, "method=cg precond=" name)

const sweep_case sweep_cases[] = {
    STREAM("fill", AS_ROWS, DO_FILL, 1),
    STREAM("scale", AS_ROWS, DO_SCALE, 2),
    STREAM("axpy", AS_ROWS, DO_AXPY, 3),
    STREAM("axpby", AS_ROWS, DO_AXPBY, 3),
    STREAM("elementwise", AS_ROWS, DO_ELEMENTWISE, 3),
    STREAM("dot", AS_ROWS, DO_DOT, 2),
    STREAM("sum", AS_ROWS, DO_SUM, 1),
    STREAM("1-norm", AS_ROWS, DO_NORM_1, 1),
    STREAM("2-norm", AS_ROWS, DO_NORM_2, 1),
    STREAM("max-norm", AS_ROWS, DO_NORM_MAX, 1),
    STREAM("gather", AS_ROWS, DO_GATHER, 2.5),
    STREAM("scatter", AS_ROWS, DO_SCATTER, 2.5),
    STREAM("scan", AS_ROWS, DO_SCAN, 2),
    STREAM("validate", AS_ROWS, DO_VALIDATE, 0, 1, 1),
    STREAM("diagonal", AS_ROWS, DO_DIAGONAL, 1, 1, 1),
    STREAM("inverse diagonal", AS_ROWS, DO_INVERSE_DIAGONAL, 1, 1, 1),
    STREAM("csrmv", AS_ROWS, DO_MV, 2, 1, 1),
    STREAM("csrmv, transposed", AS_ROWS, DO_TRANSPOSED_MV, 2, 1, 1),
    STREAM("csrmv, extended", AS_ROWS, DO_EXTENDED_MV, 2, 1, 1),
    STREAM("csrmm", AS_ROWS, DO_MM, 2 * WIDTH, 1, 1),
    STREAM("CSR to COO", AS_ROWS, DO_CONVERT_TO_COO, 0, 2, 3),
    OTHER("CSR to CSC", AS_ROWS, DO_CONVERT_TO_CSC, 0, 2, 2),
    OTHER("CSR to BSR", AS_ROWS, DO_CONVERT_TO_BSR, 0, 2, 2),
    OTHER("A A", AS_ROWS, DO_SQUARE, 0, 6, 6),
    STREAM("masked product", AS_ROWS, DO_MASKED_PRODUCT, 2 * WIDTH, 1, 1),
    {"prepared set-up", AS_ROWS, DO_NOTHING, DO_PREPARE, DO_PREPARED_MV, .given = {0, 1, 1}},
    {"prepared update", AS_ROWS, DO_PREPARE, DO_PREPARED_UPDATE, DO_PREPARED_MV,
     .given = {0, 1}, true, .kept = {0, 1}},
    {"prepared product", AS_ROWS, DO_PREPARE, DO_PREPARED_MV,
     .given = {2}, true, .kept = {0, 1, 1}},
    {"trisolver set-up", AS_ROWS, DO_NOTHING, DO_ANALYSE, DO_TRISOLVE, .given = {0, 1, 1}},
    {"trisolver update", AS_ROWS, DO_ANALYSE, DO_TRISOLVER_UPDATE, DO_TRISOLVE,
     .given = {0, 1}, true, .kept = {1, 0.5, 0.5}},
    {"trisolver solve", AS_ROWS, DO_ANALYSE, DO_TRISOLVE, .given = {2}},
    SETUP("setup, CSR", AS_ROWS, JACOBI),
    UPDATE("update, CSR", AS_ROWS, JACOBI),
    {"multiply", AS_ROWS, DO_SETUP, DO_MULTIPLY, .given = {2}, true, .kept = {0, 1, 1}, JACOBI},
    {"precondition", AS_ROWS, DO_SETUP, DO_PRECONDITION, .given = {2}, true, .kept = {1}, JACOBI},
    ITERATION("jacobi CG", DO_SOLVE, 2, JACOBI),
    ITERATION("jacobi MINRES", DO_SOLVE, 2, "method=minres precond=jacobi"),
    ITERATION("jacobi BiCGStab", DO_SOLVE, 2, "method=bicgstab precond=jacobi"),
    ITERATION("jacobi GMRES", DO_SOLVE, 2, "method=gmres precond=jacobi"),
    ITERATION("transposed solve", DO_TRANSPOSED_SOLVE, 2, "method=bicgstab precond=jacobi",
              "jacobi BiCGStab", 1),
    ITERATION("solve_many", DO_SOLVE_MANY, 2 * WIDTH, JACOBI, "jacobi CG", WIDTH),
    ITERATION("norm=1", DO_SOLVE, 2, JACOBI " norm=1", "jacobi CG", 1),
    ITERATION("dxtol", DO_SOLVE, 2, JACOBI " dxtol=1e-20", "jacobi CG", 1),
    PRECONDITIONER("ilu"),
    PRECONDITIONER("amg"),

    OTHER("sort columns", AS_MIXED_ROWS, DO_SORT, 0, 2, 2),
    STORAGE("unsorted CSR", AS_MIXED_ROWS),

    STREAM("coomv, sorted", AS_COORDINATES, DO_SORTED_MV, 2, 1, 1),
    STREAM("coomv, not promised", AS_COORDINATES, DO_MV, 2, 1, 1),
    STREAM("sorted COO to CSR", AS_COORDINATES, DO_CONVERT_TO_CSR, 0, 2, 1.5),
    STORAGE("COO", AS_COORDINATES),

    OTHER("coomv, mixed", AS_MIXED_COORDINATES, DO_MV, 2, 1, 1),
    OTHER("mixed COO to CSR", AS_MIXED_COORDINATES, DO_CONVERT_TO_CSR, 0, 2, 1.5),
    OTHER("coosort", AS_MIXED_COORDINATES, DO_SORT, 0, 2, 2),
    OTHER("sum duplicates", AS_MIXED_COORDINATES, DO_SUM_DUPLICATES, 0, 2, 2),

    STREAM("bsrmv", AS_BLOCKS, DO_MV, 2, 1, 1),
    STORAGE("BSR", AS_BLOCKS),
    STORAGE("split BSR", AS_SPLIT_BLOCKS),
    STORAGE("padded rows", AS_PADDED_ROWS),
    STORAGE("faces", AS_FACES),
    STORAGE("one triangle", AS_UPPER_HALF),
    STORAGE("stencil", AS_STENCIL),
};
/* clang-format on */

const int32_t sweep_case_count = sizeof sweep_cases / sizeof *sweep_cases;
