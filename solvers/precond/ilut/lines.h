/* A factor of the Crout ILU, which grows by one line at each step: a row of U or a column of L. An
 * entry's index is its place along the line, in the matrix's own numbering, so pivoting moves
 * nothing. */
#ifndef KRILL_SOLVERS_PRECOND_ILUT_LINES_H
#define KRILL_SOLVERS_PRECOND_ILUT_LINES_H

#include "solvers/precond/host/host_matrix.h"

/* The entries of one index are chained from the latest step to the first. */
typedef struct krill_link {
    int64_t next; /* or -1 */
    int32_t step, index;
} krill_link;

typedef struct krill_lines {
    krill_arena *arena;
    const krill_host_matrix *matrix; /* whose rows are the lines before any elimination */

    /* By lines, and divided by the pivot. Entries at an eliminated index are shed as they are met,
     * which moves `begin`. */
    int64_t used, room;
    int64_t *begin, *end;
    int32_t *index;
    double *value;

    /* Across the lines, and not divided. */
    int64_t count, capacity;
    int64_t most; /* that it may hold when a line is appended */
    int64_t *head;
    krill_link *link;
    double *linked_value;

    /* The sparse accumulator of the line being formed. All but `touched` go by index. */
    double *sum;
    uint8_t *state;
    int32_t *touched, length;
    double *sizes; /* scratch, for choosing among those */
} krill_lines;

/* This and krill_append_line return false if memory ran out. */
bool krill_open_lines(krill_arena *arena, const krill_host_matrix *matrix, int64_t most,
                      krill_lines *t);

/* Forms line `number` of the Schur complement, in place of the one before. `other` is the other
 * factor, or `t` itself if that is its conjugate transpose. Returns the largest magnitude. */
double krill_form_line(krill_lines *t, int32_t number, const krill_lines *other);

/* Eliminates the index `at`. Of those other entries of the line that are at least `least`, it keeps
 * the `most` largest. */
bool krill_append_line(krill_lines *t, int32_t step, int32_t at, krill_number inverse_pivot,
                       double least, int64_t most);

static inline krill_number krill_line_at(const krill_lines *t, int32_t index) {
    return number_at(t->sum, t->matrix->width, index);
}

#endif
