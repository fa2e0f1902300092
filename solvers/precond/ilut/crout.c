/* The Crout ILU (ILUC) of Li, Saad and Chow, with threshold pivoting by columns. Step k makes row k
 * of U and column k of L together, each from all its updates. So entries are dropped only once they
 * are final, and a pivot is judged by both. */
#include "solvers/precond/ilut/crout.h"

#include "solvers/precond/ilut/lines.h"
#include "src/runtime/error.h"

#include <float.h>

/* A pivot that takes the place of a weak one is at least this fraction of the largest in its row.
 */
static const double WEAKEST_SUBSTITUTE = 0.5;

/* The scaled matrix has entries near 1. These leave room for any product in single precision. */
static const double GROWTH_LIMIT = 0x1p40;

typedef struct elimination {
    const krill_crout_input *input;
    const krill_crout_plan *plan;
    krill_lines upper, own_lower;
    krill_lines *lower; /* `upper` again, if the factors are Hermitian */
    int32_t *column_at, *step_of_column;
    krill_number *pivot;
    int32_t replaced;
} elimination;

/* Up to this a line may be nothing but the rounding errors of the matrix, or of all the steps. */
static double noise_of(const krill_crout_input *input) {
    return fmax(16 * input->epsilon, fmin(input->by_rows.rows, 0x1p16) * DBL_EPSILON);
}

static krill_number with_magnitude(krill_number a, double size) {
    const double old = modulus(a);
    return old > 0 ? number(a.re / old * size, a.im / old * size) : number(size, 0);
}

/* Of the large entries in the row, the one whose column was due first, which makes least fill. */
static void exchange_columns(elimination *e, int32_t step, double row_largest) {
    int32_t due = INT32_MAX;
    for (int32_t k = 0; k < e->upper.length; k++) {
        const int32_t j = e->upper.touched[k];
        if (e->step_of_column[j] < due &&
            modulus(krill_line_at(&e->upper, j)) >= WEAKEST_SUBSTITUTE * row_largest)
            due = e->step_of_column[j];
    }
    const int32_t put_off = e->column_at[step];
    e->column_at[step] = e->column_at[due];
    e->column_at[due] = put_off;
    e->step_of_column[e->column_at[step]] = step;
    e->step_of_column[put_off] = due;
}

/* Each forms the step's lines and sets its pivot, or returns false on a breakdown. Where a line has
 * vanished the matrix is singular, and a pivot of 1 gives a generalized inverse. */

static bool find_pivot(elimination *e, int32_t step) {
    const double epsilon = e->input->epsilon, shift = e->plan->shift;
    const double in_row = krill_form_line(&e->upper, step, e->lower);
    double in_column = krill_form_line(e->lower, e->column_at[step], &e->upper);
    double size = modulus(krill_line_at(&e->upper, e->column_at[step])) + shift;
    const bool has_vanished = fmin(in_row, in_column) <= noise_of(e->input);
    if (e->plan->may_pivot && !has_vanished &&
        size < KRILL_PIVOT_THRESHOLD * fmin(in_row, in_column)) {
        exchange_columns(e, step, in_row);
        in_column = krill_form_line(e->lower, e->column_at[step], &e->upper);
        size = modulus(krill_line_at(&e->upper, e->column_at[step])) + shift;
    }
    if (fmax(in_row, in_column) > GROWTH_LIMIT) return false;

    const double least =
        has_vanished ? fmax(1, fmax(in_row, in_column)) : sqrt(epsilon) * fmin(in_row, in_column);
    e->replaced += size < least;
    const krill_number entry = krill_line_at(&e->upper, e->column_at[step]);
    e->pivot[step] = with_magnitude(entry, fmax(size, least));
    return true;
}

static bool find_definite_pivot(elimination *e, int32_t step) {
    const double epsilon = e->input->epsilon, sign = e->input->sign;
    const double largest = krill_form_line(&e->upper, step, &e->upper);
    double size = sign * krill_line_at(&e->upper, step).re;
    /* A row that is coupled to no other, such as a fixed cell's, may have either sign. */
    if (e->upper.head[step] < 0 && krill_is_decoupled(&e->input->by_rows, step)) size = fabs(size);
    size += e->plan->shift;
    if (largest > GROWTH_LIMIT) return false;
    if (size <= noise_of(e->input)) {
        if (largest > sqrt(epsilon)) return false;
        size = 1;
        e->replaced++;
    }
    e->pivot[step] = number(sign * size, 0);
    return true;
}

static krill_number inverse_pivot(const elimination *e, int32_t step) {
    return number_over(number(1, 0), e->pivot[step]);
}

static int64_t entries_so_far(const elimination *e) {
    return e->input->by_rows.rows + e->upper.count + e->lower->count;
}

/* Twice an even share of the room that is left, which is what the first line of a dense triangle
 * needs. */
static int64_t longest_line(const elimination *e, int32_t step) {
    const int64_t left = (e->plan->room - entries_so_far(e)) / 2;
    return smaller(left, 2 * (left / (e->input->by_rows.rows - step)) + 1);
}

/* Returns false on a breakdown, or if memory ran out. The tolerance is for the entries of L
 * D^(1/2), so that L and U count alike in the error L D U - A. */
static bool eliminate(elimination *e) {
    const bool is_hermitian = e->lower == &e->upper;
    for (int32_t step = 0; step < e->input->by_rows.rows; step++) {
        if (!(is_hermitian ? find_definite_pivot : find_pivot)(e, step)) return false;
        const krill_number inverse = inverse_pivot(e, step);
        const double least = e->plan->threshold * sqrt(modulus(e->pivot[step]));
        const int64_t most = longest_line(e, step);
        if (!krill_append_line(&e->upper, step, e->column_at[step], inverse, least, most) ||
            !(is_hermitian || krill_append_line(e->lower, step, step, inverse, least, most)))
            return false;
    }
    return true;
}

/* Puts an entry before those that its row has so far. */
static void prepend(krill_host_matrix *f, int32_t row, int32_t column, krill_number value) {
    const int64_t at = --f->start[row];
    f->columns[at] = column;
    set_number(f->values, f->width, at, value);
}

/* A factor by sorted rows that run across its lines, with its entries divided by their pivots.
 * `row_of` is null, or gives the row for each index. */
static bool gather_across(krill_arena *arena, const elimination *e, const krill_lines *t,
                          const int32_t *row_of, krill_host_matrix *f) {
    const int32_t width = t->matrix->width;
    if (!krill_new_host_matrix(arena, t->matrix->rows, width, t->count, f)) return false;
    for (int64_t k = 0; k < t->count; k++)
        f->start[row_of ? row_of[t->link[k].index] : t->link[k].index]++;
    for (int32_t i = 0; i < f->rows; i++) f->start[i + 1] += f->start[i];
    for (int64_t k = t->count - 1; k >= 0;) {
        const int32_t step = t->link[k].step;
        const krill_number inverse = inverse_pivot(e, step);
        for (; k >= 0 && t->link[k].step == step; k--)
            prepend(f, row_of ? row_of[t->link[k].index] : t->link[k].index, step,
                    number_times(number_at(t->linked_value, width, k), inverse));
    }
    return true;
}

static bool begin(krill_arena *work, elimination *e) {
    const krill_crout_input *input = e->input;
    const int32_t n = input->by_rows.rows;
    e->column_at = krill_arena_take(work, n, sizeof *e->column_at);
    e->step_of_column = krill_arena_take(work, n, sizeof *e->step_of_column);
    e->pivot = krill_arena_take(work, n, sizeof *e->pivot);
    const bool is_hermitian = input->sign != 0;
    const int64_t most = is_hermitian ? e->plan->room / 2 : e->plan->room;
    e->lower = is_hermitian ? &e->upper : &e->own_lower;
    if (!krill_open_lines(work, &input->by_rows, most, &e->upper) ||
        !(is_hermitian || krill_open_lines(work, &input->by_columns, most, e->lower)))
        return false;
    for (int32_t j = 0; j < n; j++) e->column_at[j] = e->step_of_column[j] = j;
    return true;
}

static bool finish(krill_arena *arena, krill_arena *work, const elimination *e,
                   krill_host_factors *factors) {
    const krill_host_matrix *a = &e->input->by_rows;
    const bool is_hermitian = e->lower == &e->upper;
    krill_host_matrix *lower = &factors->lower, *upper = &factors->upper, by_columns;
    factors->replaced = e->replaced;
    factors->column_at = krill_arena_copy(arena, e->column_at, a->rows, sizeof *e->column_at);
    factors->pivots = krill_arena_copy(arena, e->pivot, a->rows, sizeof *e->pivot);
    if (!gather_across(arena, e, e->lower, NULL, lower)) return false;
    by_columns = *lower;
    if (!(is_hermitian || gather_across(work, e, &e->upper, e->step_of_column, &by_columns)) ||
        !krill_host_transpose(arena, &by_columns, NULL, upper))
        return false;
    for (int64_t k = 0; is_hermitian && a->width == 2 && k < e->upper.count; k++)
        lower->values[2 * k + 1] *= -1;
    for (int32_t i = 0; i < a->rows; i++)
        for (int64_t k = upper->start[i]; k < upper->start[i + 1]; k++)
            set_number(upper->values, a->width, k,
                       number_times(e->pivot[i], number_at(upper->values, a->width, k)));
    return true;
}

/* A large enough shift makes the diagonal dominant, so this ends. */
krill_status krill_crout(krill_arena *arena, const krill_crout_input *input, krill_crout_plan *plan,
                         krill_host_factors *factors) {
    for (;;) {
        krill_arena work = {.pool = arena->pool};
        elimination e = {.input = input, .plan = plan};
        const bool is_done = begin(&work, &e) && eliminate(&e);
        const bool lacks_memory = is_done && !finish(arena, &work, &e, factors);
        KRILL_TRY(krill_arena_close(&work, lacks_memory ? KRILL_ERROR_MEMORY : KRILL_SUCCESS));
        if (is_done) return KRILL_SUCCESS;
        plan->shift = fmax(8 * plan->shift, fmax(plan->threshold / 4, sqrt(input->epsilon)));
    }
}
