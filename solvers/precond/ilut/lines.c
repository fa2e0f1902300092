#include "solvers/precond/ilut/lines.h"

enum { UNTOUCHED, TOUCHED, ELIMINATED };

bool krill_open_lines(krill_arena *arena, const krill_host_matrix *matrix, int64_t most,
                      krill_lines *t) {
    const int64_t n = matrix->rows;
    *t = (krill_lines){.arena = arena, .matrix = matrix, .most = most};
    t->begin = krill_arena_take(arena, n, sizeof *t->begin);
    t->end = krill_arena_take(arena, n, sizeof *t->end);
    t->head = krill_arena_take(arena, n, sizeof *t->head);
    t->sum = krill_arena_take(arena, n * matrix->width, sizeof *t->sum);
    t->state = krill_arena_take(arena, n, sizeof *t->state);
    t->touched = krill_arena_take(arena, n, sizeof *t->touched);
    t->sizes = krill_arena_take(arena, n, sizeof *t->sizes);
    if (arena->ran_out) return false;
    for (int64_t i = 0; i < n; i++) t->head[i] = -1;
    return true;
}

/* sum -= factor * line. Nearly all of the set-up's time goes here, so it is inlined for each width.
 */
static inline __attribute__((always_inline)) void
subtract_line(krill_lines *t, int32_t step, krill_number factor, int32_t width) {
    int32_t *index = t->index;
    double *value = t->value, *sum = t->sum;
    uint8_t *state = t->state;
    const int64_t end = t->end[step];
    for (int64_t k = t->begin[step]; k < end; k++) {
        const int64_t j = index[k];
        if (__builtin_expect(state[j] != TOUCHED, 0)) {
            if (state[j] == ELIMINATED) {
                const int64_t first = t->begin[step]++;
                index[k] = index[first];
                set_number(value, width, k, number_at(value, width, first));
                continue;
            }
            state[j] = TOUCHED;
            t->touched[t->length++] = (int32_t)j;
        }
        if (width == 1) {
            sum[j] -= factor.re * value[k];
        } else {
            const krill_number product = number_times(factor, number_at(value, width, k));
            sum[2 * j] -= product.re;
            sum[2 * j + 1] -= product.im;
        }
    }
}

static void start_line(krill_lines *t, int32_t row) {
    const krill_host_matrix *a = t->matrix;
    for (int32_t k = 0; k < t->length; k++) {
        const int32_t j = t->touched[k];
        set_number(t->sum, a->width, j, number(0, 0));
        if (t->state[j] == TOUCHED) t->state[j] = UNTOUCHED;
    }
    t->length = 0;
    for (int64_t k = a->start[row]; k < a->start[row + 1]; k++) {
        const int32_t j = a->columns[k];
        if (t->state[j] == ELIMINATED) continue;
        t->state[j] = TOUCHED;
        t->touched[t->length++] = j;
        set_number(t->sum, a->width, j, number_at(a->values, a->width, k));
    }
}

double krill_form_line(krill_lines *t, int32_t number, const krill_lines *other) {
    const int32_t width = t->matrix->width;
    start_line(t, number);
    for (int64_t k = other->head[number]; k >= 0; k = other->link[k].next) {
        krill_number factor = number_at(other->linked_value, width, k);
        if (other == t) factor.im = -factor.im;
        if (width == 1)
            subtract_line(t, other->link[k].step, factor, 1);
        else
            subtract_line(t, other->link[k].step, factor, 2);
    }
    double largest = 0;
    for (int32_t k = 0; k < t->length; k++) {
        const double size = modulus(krill_line_at(t, t->touched[k]));
        if (size > largest) largest = size;
    }
    return largest;
}

/* Most entries of the earlier lines are at indices that have been eliminated since. */
static void compact_lines(krill_lines *t, int32_t steps) {
    const int32_t width = t->matrix->width;
    t->used = 0;
    for (int32_t step = 0; step < steps; step++) {
        const int64_t begin = t->begin[step];
        t->begin[step] = t->used;
        for (int64_t k = begin; k < t->end[step]; k++) {
            if (t->state[t->index[k]] == ELIMINATED) continue;
            t->index[t->used] = t->index[k];
            set_number(t->value, width, t->used++, number_at(t->value, width, k));
        }
        t->end[step] = t->used;
    }
}

static bool make_room_for_line(krill_lines *t, int32_t step) {
    krill_arena *arena = t->arena;
    const size_t size = (size_t)t->matrix->width * sizeof(double);
    const int64_t least = krill_entries_of(t->matrix) + t->matrix->rows;
    if (t->used + t->length > t->room) {
        compact_lines(t, step);
        if (2 * t->used + least > t->room) {
            t->room = 3 * t->used + least;
            t->index = krill_arena_grow(arena, t->index, t->used, t->room, sizeof *t->index);
            t->value = krill_arena_grow(arena, t->value, t->used, t->room, size);
        }
    }
    if (t->count + t->length > t->capacity) {
        t->capacity = smaller(larger(2 * t->capacity, least), t->most) + t->length;
        t->link = krill_arena_grow(arena, t->link, t->count, t->capacity, sizeof *t->link);
        t->linked_value = krill_arena_grow(arena, t->linked_value, t->count, t->capacity, size);
    }
    return !arena->ran_out;
}

/* The number that would be at `place` if they were in falling order, by Hoare's selection. */
static double select_largest(double *sizes, int64_t count, int64_t place) {
    for (int64_t low = 0, high = count - 1; low < high;) {
        const double middle = sizes[place];
        int64_t i = low, j = high;
        while (i <= j) {
            while (sizes[i] > middle) i++;
            while (sizes[j] < middle) j--;
            if (i > j) break;
            const double moved = sizes[i];
            sizes[i++] = sizes[j];
            sizes[j--] = moved;
        }
        if (j < place) low = i;
        if (place < i) high = j;
    }
    return sizes[place];
}

/* Raises `least` until at most so many entries are above it, and gives how many that equal it may
 * be kept too. */
static int64_t find_cut(const krill_lines *t, int32_t at, int64_t most, double *least) {
    if (t->length <= most) return most;
    int64_t count = 0;
    for (int32_t k = 0; k < t->length; k++) {
        t->sizes[count] = modulus(krill_line_at(t, t->touched[k]));
        count += t->touched[k] != at && t->sizes[count] >= *least;
    }
    if (count <= most) return most;
    *least = select_largest(t->sizes, count, most);
    for (int64_t k = 0; k < count; k++) most -= t->sizes[k] > *least;
    return most;
}

bool krill_append_line(krill_lines *t, int32_t step, int32_t at, krill_number inverse_pivot,
                       double least, int64_t most) {
    if (!make_room_for_line(t, step)) return false;
    const int32_t width = t->matrix->width;
    int64_t ties = find_cut(t, at, most, &least);
    t->state[at] = ELIMINATED;
    t->begin[step] = t->used;
    for (int32_t k = 0; k < t->length; k++) {
        const int32_t j = t->touched[k];
        const krill_number entry = krill_line_at(t, j);
        const double size = modulus(entry);
        if (j == at || !(size >= least) || (size == least && ties-- <= 0)) continue;
        t->index[t->used] = j;
        set_number(t->value, width, t->used++, number_times(entry, inverse_pivot));
        t->link[t->count] = (krill_link){t->head[j], step, j};
        set_number(t->linked_value, width, t->count, entry);
        t->head[j] = t->count++;
    }
    t->end[step] = t->used;
    return true;
}
