/* The field systems across ranks, on the CPU.
 *
 *     krill-bench-ranks iterations|peer FOLDER UNKNOWNS SEED [CUT]... [FAMILY]...
 *
 * `iterations` solves with multigrid on 1, 4, 16 and so on of the ranks, for each cut. `peer` times
 * all the ranks beside hypre's BoomerAMG. UNKNOWNS may be 0, for the size of each family's bars. */
#include "tests/bench/mpi/bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const double MOST_GROWTH = 1.25, LEAST_RATIO = 2;
enum { REPEATS = 3 };

static int world_rank, world_size;
#define SAY(...) (void)(world_rank == 0 && printf(__VA_ARGS__) && fflush(stdout))

void give_up(const char *why) {
    (void)fprintf(stderr, "krill-bench-ranks: %s\n", why);
    MPI_Abort(MPI_COMM_WORLD, 2);
    exit(2);
}

void *zeroed(int64_t count, size_t size) {
    void *data = calloc((size_t)count + 1, size);
    if (!data) give_up("out of memory");
    return data;
}

double seconds_for_all(MPI_Comm communicator) {
    MPI_Barrier(communicator);
    return MPI_Wtime();
}

static timing time_krill(const share *of, bool with_coordinates, const char *precond) {
    const model_problem *p = &of->own;
    char options[128], block[32] = "";
    if (with_coordinates) (void)snprintf(block, sizeof block, "block=%d", (int)p->block);
    (void)snprintf(options, sizeof options, "backend=cpu guess=zero rtol=%g maxit=%d precond=%s %s",
                   TOLERANCE, FIELD_MOST_ITERATIONS, precond, block);
    krill_solver *solver = NULL;
    krill_report report = {0};
    const double began = seconds_for_all(of->communicator);
    krill_status status = krill_solver_create(&solver);
    if (status == KRILL_SUCCESS) status = krill_solver_set_communicator(solver, of->communicator);
    if (status == KRILL_SUCCESS && with_coordinates) status = field_set_coordinates(solver, p);
    if (status == KRILL_SUCCESS)
        status = krill_solver_setup(
            solver, p->rows, p->rows, KRILL_ARRAY(p->row_start, p->rows + 1),
            KRILL_ARRAY(p->columns, p->entries), KRILL_ARRAY(p->values, p->entries), options);
    const double set_up = seconds_for_all(of->communicator);
    if (status == KRILL_SUCCESS)
        status = krill_solver_solve(solver, KRILL_ARRAY(p->b, p->rows), KRILL_ARRAY(of->x, p->rows),
                                    &report);
    const double solved = seconds_for_all(of->communicator);
    if (status != KRILL_SUCCESS) give_up(krill_message());
    krill_solver_destroy(&solver);
    if (report.reason == KRILL_REASON_CONVERGED && !is_solved(of)) give_up("x is wrong");
    return (timing){set_up - began, solved - set_up, report.iterations};
}

/* Ranks that sit a solve out must leave the cores to the others. */
static void doze_until_all_come(void) {
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;)
        nanosleep(&(struct timespec){0, 5000000}, NULL);
}

typedef struct subject {
    const field_case *goal;
    model_problem whole;
    field_traits traits;
} subject;

static int64_t count_iterations(const subject *on, cut how, int ranks) {
    MPI_Comm some = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, world_rank < ranks ? 0 : MPI_UNDEFINED, 0, &some);
    int64_t iterations = 0;
    if (some != MPI_COMM_NULL) {
        share own = take_share(&on->whole, on->traits, how, some);
        iterations = time_krill(&own, on->goal->with_coordinates, "amg").iterations;
        free_share(&own);
        MPI_Comm_free(&some);
    }
    doze_until_all_come();
    return iterations;
}

static bool compare_iterations(const subject *on, const bool *cuts) {
    const int64_t alone = count_iterations(on, COMPACT, 1);
    int64_t most = alone;
    SAY(" %ld |", (long)alone);
    for (cut how = 0; how < CUTS; how++) {
        for (int ranks = 4; cuts[how] && ranks < 4 * world_size; ranks *= 4) {
            const int64_t count =
                count_iterations(on, how, ranks < world_size ? ranks : world_size);
            most = count > most ? count : most;
            SAY("%s %ld", ranks > 4 ? "," : "", (long)count);
        }
        if (cuts[how]) SAY(" |");
    }
    SAY(" %.2f |", (double)most / (double)alone);
    return (double)most <= MOST_GROWTH * (double)alone;
}

static double total_of(timing taken) {
    return taken.setup + taken.solve;
}

static void say_timing(timing taken) {
    SAY(" %.0f + %.0f (%ld) |", 1e3 * taken.setup, 1e3 * taken.solve, (long)taken.iterations);
}

static void try_setting(const share *own, int setting, timing *least, int *best) {
    timing taken = time_hypre(own, setting);
    MPI_Bcast(&taken, sizeof taken, MPI_BYTE, 0, MPI_COMM_WORLD);
    if (is_solved(own) && total_of(taken) < total_of(*least)) *least = taken, *best = setting;
}

/* All the peer's settings run once, and then its best takes turns with Krill. It has no use for
 * coordinates, so its time stands for a second case of the same family. */
static bool compare_times(const subject *on) {
    static const char *family = "";
    static timing peer;
    static int best;
    const bool has_run = strcmp(family, on->goal->family) == 0;
    family = on->goal->family;
    share own = take_share(&on->whole, on->traits, COMPACT, MPI_COMM_WORLD);
    const bool with_coordinates = on->goal->with_coordinates;
    timing krill = {HUGE_VAL, 0, 0};
    if (!has_run) peer = krill, best = 0;
    for (int turn = 0; turn < hypre_settings + REPEATS - 1; turn++) {
        if (!has_run) try_setting(&own, turn < hypre_settings ? turn : best, &peer, &best);
        if (turn < hypre_settings - 1) continue;
        const timing taken = time_krill(&own, with_coordinates, with_coordinates ? "amg" : "auto");
        if (total_of(taken) < total_of(krill)) krill = taken;
    }
    free_share(&own);
    say_timing(krill);
    say_timing(peer);
    SAY(" %s | %.2f |", hypre_setting_name(best), total_of(peer) / total_of(krill));
    return total_of(peer) >= LEAST_RATIO * total_of(krill);
}

static void say_heading(bool has_peer, const bool *cuts) {
    if (has_peer) {
        SAY("On %d ranks, ms of set-up + solve (iterations). The bar is a ratio of %g.\n\n"
            "| Family | Krill | BoomerAMG | Its best setting | Ratio |\n",
            world_size, LEAST_RATIO);
        return;
    }
    SAY("Iterations on 4, 16 and so on up to %d ranks. The bar is a growth of %g.\n\n"
        "| Family | 1 rank |",
        world_size, MOST_GROWTH);
    for (cut how = 0; how < CUTS; how++)
        if (cuts[how]) SAY(" %s |", cut_names[how]);
    SAY(" Growth |\n");
}

/* Takes the names of cuts from the front of the words, and returns how many. None stands for all.
 */
static int read_cuts(int count, const char *const *words, bool *cuts) {
    int taken = 0;
    for (cut how = 0; taken < count && how < CUTS; how++)
        if (strcmp(words[taken], cut_names[how]) == 0) cuts[how] = ++taken;
    for (cut how = 0; taken == 0 && how < CUTS; how++) cuts[how] = true;
    return taken;
}

static bool run_case(const field_case *goal, field_source source, bool has_peer, const bool *cuts) {
    subject on = {.goal = goal};
    source.family = goal->family;
    if (source.unknowns == 0) source.unknowns = goal->unknowns;
    const char *why_not = field_read(&source, &on.whole, &on.traits);
    if (why_not) give_up(why_not);
    SAY("| %s%s |", goal->family, goal->with_coordinates ? ", coordinates" : "");
    const bool holds = has_peer ? compare_times(&on) : compare_iterations(&on, cuts);
    SAY("%s\n", holds ? "" : " MISSED");
    model_problem_destroy(&on.whole);
    return holds;
}

int main(int count, char **words) {
    enum { MODE = 1, FOLDER, UNKNOWNS, SEED, REST };
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    const bool has_peer = count >= REST && strcmp(words[MODE], "peer") == 0;
    if (count < REST || (!has_peer && strcmp(words[MODE], "iterations") != 0))
        give_up("usage: krill-bench-ranks iterations|peer FOLDER UNKNOWNS SEED [CUT]... "
                "[FAMILY]...");
    const field_source source = {words[FOLDER], NULL, strtod(words[UNKNOWNS], NULL),
                                 (int)strtol(words[SEED], NULL, 10)};
    bool cuts[CUTS] = {false};
    const char *const *families = (const char *const *)words + REST;
    families += read_cuts(count - REST, families, cuts);
    count -= (int)(families - (const char *const *)words);
    for (int f = 0; f < count; f++)
        if (!field_is_family(families[f]))
            give_up("a word names no family, or cuts are not in order");

    say_heading(has_peer, cuts);
    bool holds = true;
    for (const field_case *goal = field_cases; goal < field_cases + field_case_count; goal++)
        if (field_is_wanted(goal, count, families))
            holds = run_case(goal, source, has_peer, cuts) && holds;
    MPI_Finalize();
    return world_rank == 0 && !holds;
}
