/* Solves diffusion7 with b = ones, and prints rows of a table. tests/mpi/bench.sh runs it.
 *
 *     krill-bench-mpi serial|both|periodic|strong|weak M REPEATS OPTIONS...
 *
 * The box has M^3 cells in all, or for `weak` on each rank. Ranks take equal bricks, and each makes
 * only its own rows. `serial` gives the solver no communicator. `both` has a serial and a strong
 * solver take turns, so that they meet the same noise. `periodic` does so on a box that wraps
 * around, where the second solver's one rank is its own neighbour through NCCL. */
#include "tests/mpi/traffic.h"

#include <krill/mpi.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { AXES = 3, POINTS = 7 };

typedef struct box {
    int bricks[AXES];
    int64_t side[AXES]; /* of a brick */
    int64_t rows;       /* in a brick */
    bool is_periodic;
} box;

typedef struct brick {
    int64_t *row_start, *columns;
    double *values, *b, *x;
    int64_t ghosts, *local_columns, *sent_rows; /* only in a periodic box */
} brick;

static _Noreturn void give_up(const char *why) {
    (void)fprintf(stderr, "krill-bench-mpi: %s\n", why);
    MPI_Abort(MPI_COMM_WORLD, 2);
    exit(2);
}

static void must(krill_status status) {
    if (status != KRILL_SUCCESS && status != KRILL_NOT_CONVERGED) give_up(krill_message());
}

static void *zeroed(int64_t count, size_t size) {
    void *data = calloc((size_t)count, size);
    if (!data) give_up("out of memory");
    return data;
}

/* That of diffusion7, by the cell's place in the whole box. */
static double conductivity(const box *in, const int64_t *cell) {
    uint64_t bits = 0;
    for (int axis = AXES - 1; axis >= 0; axis--)
        bits = bits * (uint64_t)(in->side[axis] * in->bricks[axis]) + (uint64_t)cell[axis];
    bits += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30U) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27U) * UINT64_C(0x94d049bb133111eb);
    return pow(10, (double)((bits ^ bits >> 31U) >> 11U) * 0x1p-52 - 1);
}

/* Through the bricks in order, and through each with x fastest. -1 outside the box. */
static int64_t row_of(const box *in, const int64_t *cell) {
    int64_t rank = 0;
    int64_t local = 0;
    for (int axis = AXES - 1; axis >= 0; axis--) {
        if (cell[axis] < 0 || cell[axis] >= in->side[axis] * in->bricks[axis]) return -1;
        rank = rank * in->bricks[axis] + cell[axis] / in->side[axis];
        local = local * in->side[axis] + cell[axis] % in->side[axis];
    }
    return rank * in->rows + local;
}

static void find_cell(const box *in, int rank, int64_t row, int64_t *cell) {
    for (int axis = 0; axis < AXES; axis++) {
        cell[axis] = rank % in->bricks[axis] * in->side[axis] + row % in->side[axis];
        rank /= in->bricks[axis];
        row /= in->side[axis];
    }
}

static int64_t length_of_row(const box *in, const int64_t *cell) {
    if (in->is_periodic) return POINTS;
    int64_t length = 1;
    for (int axis = 0; axis < AXES; axis++)
        length += (cell[axis] > 0) + (cell[axis] + 1 < in->side[axis] * in->bricks[axis]);
    return length;
}

/* A periodic box has one brick, and a sink in each cell makes up for its lack of a boundary. */
static void write_row(const box *in, const int64_t *cell, int64_t row, const brick *to) {
    static const int axis_of[POINTS] = {2, 1, 0, 0, 0, 1, 2},
                     step_of[POINTS] = {-1, -1, -1, 0, 1, 1, 1};
    const double here = conductivity(in, cell);
    int64_t next = to->row_start[row];
    int64_t diagonal = 0;
    double sum = in->is_periodic ? 1e-3 : 0;
    for (int point = 0; point < POINTS; point++) {
        int64_t other[AXES] = {cell[0], cell[1], cell[2]};
        const int axis = axis_of[point];
        other[axis] += step_of[point];
        if (in->is_periodic) other[axis] = (other[axis] + in->side[axis]) % in->side[axis];
        const int64_t column = row_of(in, other);
        double weight = 0;
        if (step_of[point] == 0) {
            diagonal = next;
        } else {
            const double there = column < 0 ? here : conductivity(in, other);
            weight = 2 * here * there / (here + there);
        }
        sum += weight;
        if (column < 0) continue;
        to->columns[next] = column;
        to->values[next++] = -weight;
    }
    to->values[diagonal] = sum;
    to->b[row] = 1;
}

/* Each link that wraps around gets a ghost. */
static void number_ghosts(const box *in, brick *of) {
    const int64_t m = in->side[0];
    of->local_columns = zeroed(POINTS * in->rows, sizeof(int64_t));
    of->sent_rows = zeroed(m * m * 2 * AXES, sizeof(int64_t));
    for (int64_t k = 0; k < POINTS * in->rows; k++) {
        const int64_t reach = llabs(of->columns[k] - k / POINTS);
        const bool wraps = reach > 1 && reach != m && reach != m * m;
        of->local_columns[k] = wraps ? in->rows + of->ghosts : of->columns[k];
        if (wraps) of->sent_rows[of->ghosts++] = of->columns[k];
    }
}

static brick make_brick(const box *in, int rank) {
    const int64_t rows = in->rows;
    brick made = {.row_start = zeroed(rows + 1, sizeof(int64_t)),
                  .columns = zeroed(POINTS * rows, sizeof(int64_t)),
                  .values = zeroed(POINTS * rows, sizeof(double)),
                  .b = zeroed(rows, sizeof(double)),
                  .x = zeroed(rows, sizeof(double))};
    int64_t cell[AXES];
    for (int64_t row = 0; row < rows; row++) {
        find_cell(in, rank, row, cell);
        made.row_start[row + 1] = made.row_start[row] + length_of_row(in, cell);
    }
#pragma omp parallel for default(none) shared(in, rank, rows, made) private(cell)
    for (int64_t row = 0; row < rows; row++) {
        find_cell(in, rank, row, cell);
        write_row(in, cell, row, &made);
    }
    if (in->is_periodic) number_ghosts(in, &made);
    return made;
}

/* Each is the largest over the ranks. Times are the best, and the solve's leaves out transfers of b
 * and x. Traffic is that of the third iteration, and one rank has none. */
enum { SETUP, SOLVE, PEAK, RESIDENT, MESSAGES, BYTES, REDUCTIONS, REDUCTION_BYTES, FIGURES };

/* A row of the table. */
typedef struct entrant {
    const char *mode;
    krill_solver *solver;
    krill_report report;
    double figures[FIGURES];
} entrant;

static void be_own_neighbour(krill_solver *solver, const brick *of) {
    const int64_t ranks[] = {0}, start[] = {0, of->ghosts};
    must(krill_solver_set_neighbours(solver, 1, KRILL_ARRAY(ranks, 1), KRILL_ARRAY(start, 2),
                                     KRILL_ARRAY(of->sent_rows, of->ghosts), KRILL_ARRAY(start, 2),
                                     krill_no_array()));
}

/* With a new solver. The time runs from one barrier to another. */
static void time_a_setup(entrant *who, const brick *of, int64_t rows, const char *options) {
    const int64_t entries = of->row_start[rows];
    const bool has_ghosts = strcmp(who->mode, "periodic") == 0;
    char words[512];
    (void)snprintf(words, sizeof words, "%s %s", has_ghosts ? "transport=nccl" : "", options);
    krill_solver_destroy(&who->solver);
    MPI_Barrier(MPI_COMM_WORLD);
    const double began = MPI_Wtime();
    must(krill_solver_create(&who->solver));
    if (strcmp(who->mode, "serial") != 0)
        must(krill_solver_set_communicator(who->solver, MPI_COMM_WORLD));
    if (has_ghosts) be_own_neighbour(who->solver, of);
    must(krill_solver_setup(who->solver, rows, rows, KRILL_ARRAY(of->row_start, rows + 1),
                            KRILL_ARRAY(has_ghosts ? of->local_columns : of->columns, entries),
                            KRILL_ARRAY(of->values, entries), words));
    MPI_Barrier(MPI_COMM_WORLD);
    who->figures[SETUP] = fmin(who->figures[SETUP], MPI_Wtime() - began);
}

static krill_report solve(krill_solver *solver, const brick *of, int64_t rows,
                          const char *options) {
    krill_report report;
    must(krill_solver_configure(solver, options));
    take_traffic();
    must(krill_solver_solve(solver, KRILL_ARRAY(of->b, rows), KRILL_ARRAY(of->x, rows), &report));
    return report;
}

static void time_a_solve(entrant *who, const brick *of, int64_t rows) {
    double *figures = who->figures;
    who->report = solve(who->solver, of, rows, "guess=zero");
    figures[SOLVE] = fmin(figures[SOLVE], who->report.solve_seconds - who->report.transfer_seconds);
}

static void count_memory_and_traffic(entrant *who, const brick *of, int64_t rows, int ranks) {
    double *figures = who->figures;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    figures[PEAK] = (double)who->report.peak_bytes / 1e6;
    figures[RESIDENT] = (double)usage.ru_maxrss * 1024 / 1e6;
    if (ranks == 1) return;
    for (int turn = 0; turn < 2; turn++) solve(who->solver, of, rows, "maxit=2");
    const traffic before = take_traffic();
    solve(who->solver, of, rows, "maxit=3");
    const traffic after = take_traffic();
    figures[MESSAGES] = after.messages - before.messages;
    figures[BYTES] = after.bytes - before.bytes;
    figures[REDUCTIONS] = after.reductions - before.reductions;
    figures[REDUCTION_BYTES] = after.reduction_bytes - before.reduction_bytes;
}

static void print_row(const entrant *who, int64_t rows, int rank, int ranks) {
    double most[FIGURES];
    MPI_Reduce(who->figures, most, FIGURES, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
    if (rank > 0) return;
    const krill_report *report = &who->report;
    const char *threads = getenv("OMP_NUM_THREADS");
    printf("| %s | %d | %s | %s %s %s | %ld | %ld%s | %.4f | %.4f | %.1f | %.1f | %.0f | %.0f "
           "| %.0f | %.0f |\n",
           who->mode, ranks, threads ? threads : "all", report->backend, report->method,
           report->precond, (long)rows, (long)report->iterations, report->converged ? "" : "+",
           most[SETUP], most[SOLVE], most[PEAK], most[RESIDENT], most[MESSAGES], most[BYTES],
           most[REDUCTIONS], most[REDUCTION_BYTES]);
}

static box cut_box(int64_t m, bool is_weak, int ranks) {
    int falling[AXES] = {0, 0, 0};
    MPI_Dims_create(ranks, AXES, falling);
    box in = {{falling[2], falling[1], falling[0]}, {0}, 1, false};
    for (int axis = 0; axis < AXES; axis++) {
        if (!is_weak && m % in.bricks[axis] != 0) give_up("the ranks do not divide the box");
        in.side[axis] = is_weak ? m : m / in.bricks[axis];
        in.rows *= in.side[axis];
    }
    return in;
}

int main(int count, char **words) {
    int provided = 0;
    int rank = 0;
    int ranks = 0;
    MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const long m = count > 4 ? strtol(words[2], NULL, 10) : 0;
    const long repeats = count > 4 ? strtol(words[3], NULL, 10) : 0;
    if (m < 3 || m > 1024 || repeats < 1)
        give_up("usage: krill-bench-mpi serial|both|periodic|strong|weak M REPEATS OPTIONS..., "
                "with M from "
                "3 to 1024");
    const char *mode = words[1];
    const bool is_periodic = strcmp(mode, "periodic") == 0;
    const bool is_both = is_periodic || strcmp(mode, "both") == 0;
    const bool is_weak = strcmp(mode, "weak") == 0;
    if (is_both || strcmp(mode, "serial") == 0 ? ranks > 1
                                               : !is_weak && strcmp(mode, "strong") != 0)
        give_up("the mode is strong, weak, or on one rank serial, both or periodic");

    box in = cut_box(m, is_weak, ranks);
    in.is_periodic = is_periodic;
    const brick own = make_brick(&in, rank);
    const char *const modes[] = {is_both ? "serial" : mode, is_periodic ? mode : "strong"};
    const int entered = is_both ? 2 : 1;
    for (int word = 4; word < count; word++) {
        entrant entrants[2];
        for (int e = 0; e < entered; e++)
            entrants[e] = (entrant){.mode = modes[e], .figures = {HUGE_VAL, HUGE_VAL}};
        for (long turn = 0; turn < repeats * entered; turn++)
            time_a_setup(&entrants[turn % entered], &own, in.rows, words[word]);
        for (long turn = 0; turn < repeats * entered; turn++)
            time_a_solve(&entrants[turn % entered], &own, in.rows);
        for (int e = 0; e < entered; e++) {
            count_memory_and_traffic(&entrants[e], &own, in.rows, ranks);
            print_row(&entrants[e], in.rows, rank, ranks);
            krill_solver_destroy(&entrants[e].solver);
        }
    }
    void *const arrays[] = {own.row_start, own.columns,       own.values,   own.b,
                            own.x,         own.local_columns, own.sent_rows};
    for (size_t a = 0; a < sizeof arrays / sizeof *arrays; a++) free(arrays[a]);
    MPI_Finalize();
    return 0;
}
