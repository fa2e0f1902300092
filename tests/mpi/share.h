/* A solver that holds this rank's share of a matrix which every rank knows whole. */
#ifndef KRILL_TESTS_MPI_SHARE_H
#define KRILL_TESTS_MPI_SHARE_H

#include "tests/support/trial.h"

#include <krill/mpi.h>

int this_rank(void);
int rank_count(void);
bool is_last_rank(void);

/* Only the first rank prints TAP, so a claim holds if it does on all. Collective. */
bool on_all_ranks(bool holds);
#define ALL(claim) expect_at(on_all_ranks(claim), #claim, __FILE__, __LINE__)

/* Whether every rank has these bytes. */
bool is_alike(const void *data, size_t size);

/* That a call has this status on every rank, and one message, which has these words. */
#define ALL_FAIL(call, wanted, words) all_fail_at((call), (wanted), (words), __FILE__, __LINE__)
#define ALL_SUCCEED(call) ALL_FAIL(call, KRILL_SUCCESS, "")
bool all_fail_at(krill_status status, krill_status wanted, const char *words, const char *file,
                 int line);

/* GAPPY leaves every third rank empty, the first among them. */
typedef enum cut { EVEN, UNEVEN, GAPPY, CUTS } cut;
int64_t first_row(cut how, int64_t n, int rank);

/* The last is NEIGHBOUR_LISTS where a link over half the matrix goes through a ghost even within a
 * rank, as the wrap of a periodic grid would. */
typedef enum way {
    ROWS_IN_CSR,
    ROWS_IN_COO,
    NEIGHBOUR_LISTS,
    OWN_EXCHANGE,
    WAYS,
    PERIODIC_LISTS
} way;

static inline bool is_local(way in) {
    return in >= NEIGHBOUR_LISTS;
}

typedef struct share {
    trial *t; /* with the whole matrix */
    cut how;
    way in;
    int64_t n, first, rows;
    int64_t ghosts, *ghost_numbers; /* of a local numbering, in the order that they were met */
    int64_t *ghost_at;              /* for each unknown: its place among those, plus 1, or 0 */
    krill_context *copier;          /* if that works on the device */
    int32_t exchange_result;
    krill_array x;
    number *whole_x;
} share;

/* Connected to the other ranks, but not yet set up. */
share *new_share(const setting *s, const matrix *a, cut how, way in);

bool owns(const share *h, int64_t row);
int64_t local_number(const share *h, int64_t column);

/* How near a solve of a well-conditioned system comes to its solution, relative to that. */
double closeness_of(const setting *s);

/* Whether the solver multiplies by the matrix and solves with it. This rank has so many rows, from
 * the `first` on, or else those listed. Collective. */
bool holds_rows_of(const trial *t, const matrix *a, int64_t first, int64_t rows,
                   const int64_t *listed);

/* As options_for. Ranks choose their own GPUs unless the vectors are on the first. */
const char *options_on_ranks(const setting *s, const char *options);

/* This rank's part of a matrix with the pattern given to new_share. */
matrix_arrays arrays_of_share(const share *h, const matrix *a);
krill_status set_up_from(share *h, matrix_arrays arrays, const char *options);

/* A new share, whose set-up must succeed. */
share *set_up_share(const setting *s, const matrix *a, cut how, way in, const char *options);
krill_status update_share(share *h, const matrix *a, const char *options);

/* From a whole vector to this rank's part, and back. */
krill_array part_of(const share *h, place where, const number *whole);
number *whole_of(const share *h, krill_array part);

/* Solves from zero, checks the report against the whole system, and returns the reason. */
krill_reason solve_share(share *h, const number *b);
bool share_converges(share *h);

/* Each gives its file's tests. */
int solve_tests(const test **tests);
int verdict_tests(const test **tests);
int failure_tests(const test **tests);
int halo_tests(const test **tests);
int coupled_tests(const test **tests);
int form_tests(const test **tests);
int box_tests(const test **tests);
int numbering_tests(const test **tests);
int file_tests(const test **tests);
int call_tests(const test **tests);
int stream_tests(const test **tests);
int model_tests(const test **tests);

#endif
