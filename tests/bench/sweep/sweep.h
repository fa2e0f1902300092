/* The parts of the sweep, which times each call of the product on one system. */
#ifndef KRILL_TESTS_BENCH_SWEEP_SWEEP_H
#define KRILL_TESTS_BENCH_SWEEP_SWEEP_H

#include "tests/bench/field/field.h"

#include <stddef.h>

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define NAMES(type) typedef enum type {
#define ALSO(name) name,
#define NO_MORE(type)                                                                              \
    }                                                                                              \
    type;
/* NOLINTEND(bugprone-macro-parentheses) */
#include "tests/bench/sweep/names.h"

enum { WIDTH = 4, MOST_PARTS = 7, MOST_ITERATIONS = 20 };

/* `count` is that of the entries, blocks or faces, or the width of padded rows. The values come in
 * parts, which follow each other. */
typedef struct form_shape {
    int64_t kind, n, block, count, box[3], parts, part_start[MOST_PARTS + 1];
} form_shape;

/* A symmetric system's matrix on the host, with indices from 1. */
typedef struct form {
    form_shape shape;
    int32_t *indices[2];
    int64_t lengths[2];
    double *values;
} form;

/* Returns false, with nothing to free, if the system cannot take that form. */
bool make_form(const model_problem *problem, form_kind kind, form *made);
void free_form(const form *made);

/* The arrays of the calls, in one value type and one place. Fortran has the same type. */
typedef struct subject {
    form_shape shape;
    int64_t new_count; /* of the matrix that a call makes */
    krill_array arrays[ARRAY_COUNT];
} subject;

/* Who makes the calls. `perform` returns the iterations of a solve, and else 1. `can` is null for
 * one that has them all, and `wait` for one that queues none. */
typedef struct caller {
    bool (*can)(form_kind kind, operation what);
    void (*open)(const subject *on, const char *context_options, const char *solver_options);
    int64_t (*perform)(int32_t what);
    void (*wait)(void);
    void (*close)(void);
} caller;

/* The last two take only real64. The last is null in a build without PETSc. */
extern const caller *const through_c, *const through_fortran, *const through_petsc;

/* Passes over an element for each row, over the values, and over the indices. */
typedef struct traffic {
    double vectors, values, indices;
} traffic;

typedef struct sweep_case {
    const char *name;
    form_kind form;
    operation first, timed, last; /* the others are outside the timing */
    traffic given;                /* through the caller's arrays */
    bool streams;                 /* whether that and `kept` are all that it needs to move */
    traffic kept;
    const char *options; /* of the solver */
    const char *like;    /* an earlier case that is its peer, so many times */
    double times;
} sweep_case;

extern const sweep_case sweep_cases[];
extern const int32_t sweep_case_count;

/* The arrays are the context's unless `on_host`. The NEW ones start empty. */
subject make_subject(krill_context *context, const form *matrix, int32_t type, bool on_host);
void make_room_for(krill_context *context, operation what, bool on_host, subject *on);
void free_subject(krill_context *context, bool on_host, subject *on);

/* The given matrix, and the NEW arrays in some format. */
krill_matrix matrix_of(const subject *on);
krill_matrix new_matrix_of(const subject *on, int32_t format);

/* The real parts of the first elements of Z and of the new values. */
enum { SAMPLE = 4096 };
typedef struct answer {
    double samples[2][SAMPLE];
} answer;
void take_answer(krill_context *context, const subject *on, answer *found);

_Noreturn void give_up(const char *why);
void check(krill_status status);
void *zeroed(int64_t count, size_t size);

#endif
