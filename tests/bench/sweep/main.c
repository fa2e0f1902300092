/* krill-bench-sweep: times every call on field systems, in each language, value type and place. */
#include "tests/bench/sweep/sweep.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const double LEAST_RATIO = 0.7;

/* A batch of calls lasts at least this long, and batches go on until there have been enough. */
static const double BATCH_SECONDS = 1e-3, ENOUGH_SECONDS = 0.3;
enum { ENOUGH_BATCHES = 7 };

typedef enum way { PLAIN, PETSC, FORTRAN, REAL32, COMPLEX64, COMPLEX128, HOST, WAYS } way;
static const int32_t types[WAYS] = {KRILL_REAL64,    KRILL_REAL64,     KRILL_REAL64, KRILL_REAL32,
                                    KRILL_COMPLEX64, KRILL_COMPLEX128, KRILL_REAL64};

typedef struct outcome {
    double seconds[WAYS];  /* 0 for a way that did not run */
    double copy, transfer; /* of its traffic, within the back end and from the host */
    int64_t iterations;
    bool differs;
    answer plain;
} outcome;

static const char *backend;
static krill_context *context;

void give_up(const char *why) {
    (void)fprintf(stderr, "krill-bench-sweep: %s\n", why);
    exit(2);
}

void check(krill_status status) {
    if (status != KRILL_SUCCESS) give_up(krill_message());
}

void *zeroed(int64_t count, size_t size) {
    void *data = calloc((size_t)count + 1, size);
    if (!data) give_up("out of memory");
    return data;
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The least time of a call. A sort gets a new copy of the matrix before each. */
static double time_calls(const caller *by, operation what, const subject *on, int64_t *iterations) {
    const bool sorts = what == DO_SORT || what == DO_SUM_DUPLICATES;
    double least = HUGE_VAL, total = 0;
    for (int64_t batch = 0, calls = 1;
         batch < 2 || (batch < ENOUGH_BATCHES && total < ENOUGH_SECONDS); batch++) {
        for (int32_t a = 0; sorts && a < 3; a++)
            check(krill_copy(context, on->arrays[a].extent[0], on->arrays[a],
                             on->arrays[NEW_FIRST_INDICES + a]));
        check(krill_synchronize(context));
        const double began = seconds();
        for (int64_t call = 0; call < calls; call++) *iterations = by->perform(what);
        if (by->wait) by->wait();
        const double taken = seconds() - began;
        total += taken;
        least = fmin(least, taken / (double)calls);
        if (!sorts) calls = (int64_t)ceil(BATCH_SECONDS / least);
    }
    return least / fmax((double)*iterations, 1);
}

static krill_array copied[2];

static int64_t copy_once(int32_t what) {
    (void)what;
    check(krill_copy(context, copied[0].extent[0], copied[0], copied[1]));
    return 1;
}

static void await_copies(void) {
    check(krill_synchronize(context));
}

static double time_copy(double bytes, bool from_host) {
    enum { MOST_WORDS = 1 << 25 };
    const int64_t words = (int64_t)fmin(bytes / sizeof(double) + 1, MOST_WORDS);
    double *host = zeroed(words, sizeof *host);
    memset(host, 1, (size_t)words * sizeof *host);
    krill_array own[2];
    for (int32_t k = 0; k < 2; k++) check(krill_allocate(context, KRILL_REAL64, words, &own[k]));
    check(krill_copy(context, words, KRILL_ARRAY(host, words), own[0]));
    copied[0] = from_host ? KRILL_ARRAY(host, words) : own[0];
    copied[1] = own[1];
    const double taken = time_calls(&(caller){.perform = copy_once, .wait = await_copies},
                                    DO_NOTHING, NULL, &(int64_t){1});
    for (int32_t k = 0; k < 2; k++) check(krill_free(context, &own[k]));
    free(host);
    return taken * fmax(1, bytes / sizeof(double) / (double)words);
}

static double bytes_of(traffic passes, const form *matrix) {
    const form_shape *shape = &matrix->shape;
    return (passes.vectors * (double)shape->n +
            passes.values * (double)shape->part_start[shape->parts]) *
               sizeof(double) +
           passes.indices * (double)(matrix->lengths[0] + matrix->lengths[1]) * sizeof(int32_t);
}

static bool agree(const answer *found, const answer *wanted, double tolerance) {
    for (int32_t a = 0; a < 2; a++) {
        double gap = 0, size = 0;
        for (int32_t i = 0; i < SAMPLE; i++) {
            gap += fabs(found->samples[a][i] - wanted->samples[a][i]);
            size += fabs(wanted->samples[a][i]);
        }
        if (!(gap <= tolerance * size)) return false;
    }
    return true;
}

static const caller *caller_for(way how) {
    return how == PETSC ? through_petsc : how == FORTRAN ? through_fortran : through_c;
}

/* Unfinished solves in different types have nothing in common. */
static void run_case(const sweep_case *goal, way how, subject *on, outcome *result) {
    const caller *by = caller_for(how);
    if (by->can && !by->can(goal->form, goal->timed)) return;
    char for_context[64], for_solver[256];
    (void)snprintf(for_context, sizeof for_context, "backend=%s check=never", backend);
    (void)snprintf(for_solver, sizeof for_solver,
                   "backend=%s base=1 guess=zero rtol=1e-30 maxit=%d stored=%s %s", backend,
                   MOST_ITERATIONS, goal->form == AS_UPPER_HALF ? "upper" : "full",
                   goal->options ? goal->options : "");
    make_room_for(context, goal->timed, how == HOST, on);
    by->open(on, for_context, for_solver);
    by->perform(goal->first);
    int64_t iterations = 1;
    result->seconds[how] = time_calls(by, goal->timed, on, &iterations);
    by->perform(goal->last);
    if (by->wait) by->wait();
    static answer found;
    take_answer(context, on, how == PLAIN ? &result->plain : &found);
    by->close();
    if (how == PLAIN) result->iterations = iterations;
    const bool has_same_type = types[how] == KRILL_REAL64;
    if (how != PLAIN && how != PETSC && (has_same_type || goal->timed < DO_SOLVE))
        result->differs |= !agree(&found, &result->plain, has_same_type ? 0 : 1e-3);
}

static bool is_wanted(const sweep_case *goal, const model_problem *problem, const char *word) {
    return (!word || strstr(goal->name, word)) &&
           (goal->timed != DO_CONVERT_TO_BSR || problem->block > 1);
}

static void run_form(const model_problem *problem, form_kind kind, const char *word,
                     outcome *results) {
    const bool on_gpu = krill_context_backend(context) == KRILL_BACKEND_GPU;
    form matrix;
    if (!make_form(problem, kind, &matrix)) return;
    for (way how = PLAIN; how < WAYS; how++) {
        if (!caller_for(how) || how == (on_gpu ? PETSC : HOST)) continue;
        subject on = make_subject(context, &matrix, types[how], how == HOST);
        for (int32_t c = 0; c < sweep_case_count; c++) {
            const sweep_case *goal = &sweep_cases[c];
            if (goal->form != kind || !is_wanted(goal, problem, word)) continue;
            run_case(goal, how, &on, &results[c]);
            const double given = bytes_of(goal->given, &matrix);
            if (how == PLAIN && goal->streams)
                results[c].copy = time_copy((given + bytes_of(goal->kept, &matrix)) / 2, false);
            if (how == HOST)
                results[c].transfer =
                    time_copy(given, true) / fmax((double)results[c].iterations, 1);
        }
        free_subject(context, how == HOST, &on);
    }
    free_form(&matrix);
}

/* Returns whether it meets the bar, as a time with no peer does. */
static bool print_ratio(double peer, double own) {
    if (peer == 0 || own == 0) return printf(" %10s", "-") > 0;
    printf(" %9.2f%c", peer / own, peer >= LEAST_RATIO * own ? ' ' : '!');
    return peer >= LEAST_RATIO * own;
}

static bool print_row(const outcome *results, int32_t c) {
    const sweep_case *goal = &sweep_cases[c];
    const outcome *result = &results[c];
    const double plain = result->seconds[PLAIN];
    const char *name = result->copy > 0 ? "a copy" : "-";
    double peer = result->copy;
    bool differs = result->differs;
    for (int32_t other = 0; goal->like && other < c; other++) {
        if (strcmp(sweep_cases[other].name, goal->like) != 0 || results[other].seconds[PLAIN] == 0)
            continue;
        name = goal->like, peer = goal->times * results[other].seconds[PLAIN];
        differs |=
            goal->last == DO_MULTIPLY && !agree(&result->plain, &results[other].plain, 1e-10);
    }
    if (result->seconds[PETSC] > 0) name = "PETSc", peer = result->seconds[PETSC];
    printf("%-22s %11.2f  %-15s", goal->name, 1e6 * plain, name);
    bool holds = print_ratio(peer, plain);
    for (way how = FORTRAN; how < WAYS; how++)
        holds &=
            print_ratio((how == COMPLEX128 ? 2 : 1) * plain + (how == HOST ? result->transfer : 0),
                        result->seconds[how]);
    printf(" %s\n", differs ? "DIFFER" : "agree");
    return holds && !differs;
}

static bool sweep(const field_source *source, const char *word) {
    model_problem problem;
    field_traits traits;
    const char *why_not = field_read(source, &problem, &traits);
    if (why_not) give_up(why_not);
    if (!traits.is_symmetric) give_up("the sweep needs a symmetric family");
    outcome *results = zeroed(sweep_case_count, sizeof *results);
    for (int32_t c = 0, last = -1; c < sweep_case_count; c++)
        if ((int32_t)sweep_cases[c].form != last && is_wanted(&sweep_cases[c], &problem, word))
            run_form(&problem, (form_kind)(last = (int32_t)sweep_cases[c].form), word, results);
    printf(
        "\n%s, %ld rows, %ld entries, on the %s. The bar for each ratio is %g, and ! misses it.\n\n"
        "%-22s %11s  %-15s %9s  %9s  %9s  %9s  %9s  %9s  answers\n",
        source->folder, (long)problem.rows, (long)problem.entries, backend, LEAST_RATIO, "call",
        "us", "peer", "ratio", "Fortran", "real32", "complex64", "complex128", "host");
    bool holds = true;
    for (int32_t c = 0; c < sweep_case_count; c++)
        if (results[c].seconds[PLAIN] > 0) holds &= print_row(results, c);
    free(results);
    model_problem_destroy(&problem);
    return holds;
}

int main(int count, char **words) {
    enum { BACKEND = 1, FOLDER, WORD };
    if (count < WORD || count > WORD + 1)
        give_up("usage: krill-bench-sweep cpu|gpu SYSTEM_FOLDER [PART OF A CALL'S NAME]");
    backend = words[BACKEND];
    if (strcmp(backend, "cpu") != 0 && strcmp(backend, "gpu") != 0)
        give_up("the back end is cpu or gpu");
    check(krill_context_create(&context, backend[0] == 'c' ? "backend=cpu" : "backend=gpu"));
    const bool holds = sweep(&(field_source){.folder = words[FOLDER]}, words[WORD]);
    krill_context_destroy(&context);
    return !holds;
}
