#include "tests/kernels/harness/results.h"

#include <inttypes.h>
#include <math.h>

static krill_array filled(const setting *s, int32_t type, int64_t length, number value) {
    return store(s->x_place, type, length, constant_vector(length, value));
}

krill_matrix uncounted(const setting *s, int64_t rows, int64_t cols) {
    return krill_sparse_matrix(KRILL_CSR, rows, cols, 0, s->base,
                               filled(s, s->row_type, rows + 1, -7), krill_no_array(),
                               krill_no_array());
}

void give_room(const setting *s, krill_matrix *c) {
    c->column = filled(s, s->column_type, c->entries, -7);
    c->values = filled(s, s->type, c->entries, NAN);
}

int64_t *row_starts_of(const sparse *a) {
    int64_t *starts = SCRATCH(int64_t, a->rows + 1);
    for (int64_t k = 0; k < a->count; k++) starts[a->entries[k].row + 1]++;
    for (int64_t i = 0; i < a->rows; i++) starts[i + 1] += starts[i];
    return starts;
}

expected serial_product(const sparse *a, const sparse *b) {
    const int64_t *starts = row_starts_of(b);
    int64_t count = 0;
    for (int64_t k = 0; k < a->count; k++)
        count += starts[a->entries[k].column + 1] - starts[a->entries[k].column];
    sparse terms = {a->rows, b->cols, 0, SCRATCH(entry, count)};
    for (const entry *x = a->entries; x != a->entries + a->count; x++)
        for (int64_t j = starts[x->column]; j < starts[x->column + 1]; j++)
            terms.entries[terms.count++] =
                (entry){x->row, b->entries[j].column, x->value * b->entries[j].value};

    sparse *c = operated(&terms, KRILL_AS_IS);
    int64_t *summed = SCRATCH(int64_t, count);
    c->count = 0;
    for (int64_t t = 0; t < count; t++) {
        const entry term = c->entries[t];
        entry *last = c->count ? &c->entries[c->count - 1] : NULL;
        if (last && last->row == term.row && last->column == term.column)
            last->value += term.value;
        else
            c->entries[c->count++] = term;
        summed[c->count - 1]++;
    }
    return (expected){c, summed};
}

void expect_result(const krill_matrix *c, expected wanted) {
    const number *starts = load(c->row);
    if (!EXPECT(c->entries == wanted.matrix->count) ||
        !EXPECT(starts[0] == c->base && starts[c->rows] == c->entries + c->base))
        return;
    const sparse *found = read_back(c);
    if (!EXPECT(found->count == c->entries)) return;
    const long double largest_term = 8;
    for (int64_t k = 0; k < found->count; k++) {
        const entry x = found->entries[k], y = wanted.matrix->entries[k];
        const long double terms = (long double)wanted.terms[k];
        /* The partial sums of terms with random signs grow as the root of their number. */
        const long double noise =
            2 * terms * sqrtl(terms) * largest_term * epsilon_of(c->values.type);
        if (x.row == y.row && x.column == y.column && cabsl(x.value - y.value) <= noise) continue;
        tap_note("entry %" PRId64 " is (%" PRId64 ", %" PRId64 ") = %Lg, not (%" PRId64 ", %" PRId64
                 ") = %Lg",
                 k, x.row, x.column, creall(x.value), y.row, y.column, creall(y.value));
        expect_at(false, "the entries of the serial product", __FILE__, __LINE__);
        return;
    }
}

void expect_vector(krill_array result, number alpha, const sparse *a, const number *x, number beta,
                   const number *y) {
    const number *found = load(result);
    for (int64_t i = 0, k = 0; i < a->rows; i++) {
        number wanted = beta == 0 ? 0 : beta * y[i];
        long double size = cabsl(wanted);
        int terms = 4;
        for (; k < a->count && a->entries[k].row == i; k++, terms++) {
            const number term = alpha * a->entries[k].value * x[a->entries[k].column];
            wanted += term;
            size += cabsl(term);
        }
        if (!EXPECT(cabsl(found[i] - wanted) <= terms * epsilon_of(result.type) * size)) return;
    }
}
