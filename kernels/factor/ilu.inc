/* The body of ilu.h: one row of Gaussian elimination, once the rows that its lower entries name are
 * done. Each lane of a team changes only its own share of the row's entries.
 *
 * The back end gives await_pivot_rows(args, k, end). It waits for the row that the k-th lower entry
 * names, and returns the next entry, up to `end`, whose row may not be done. */
#include "kernels/factor/ilu.h"
#include "kernels/runtime/team_sums.inc"
#include "kernels/sparse/prepared/slices.h"

/* What the elimination of a row does to its diagonal. */
typedef struct pivot_terms {
    scalar sum;
    double size; /* the sum of their magnitudes */
} pivot_terms;

KRILL_BODY void take_from_pivot(pivot_terms *terms, scalar term) {
    terms->sum = minus(terms->sum, term);
    terms->size += rough_magnitude(term);
}

/* A GPU's lane has too few entries of a row for the next to be near. */
enum { NEARBY = KRILL_ON_GPU ? 4 : 16 };

/* The first of a row's entries in [begin, end) that is in `column` or a later one. It searches by
 * halves if that is far, so that a few dense rows cost no more than their entries. */
KRILL_BODY int64_t skip_to_column(const krill_csr *pattern, int64_t begin, int64_t end,
                                  int64_t column) {
    if (end - begin > NEARBY && index_at(pattern->columns, begin + NEARBY) < column)
        return lower_bound(pattern->columns, begin + NEARBY, end, column);
    while (begin < end && index_at(pattern->columns, begin) < column) begin++;
    return begin;
}

/* The first of the lane's entries in a row, from the k-th of all on. */
KRILL_BODY int64_t own_entry(row_span row, row_team team, int64_t k) {
    return k + ((row.begin + team.lane - k) & (team.lanes - 1));
}

/* An earlier row of U, as far as it has not been subtracted yet. */
typedef struct pivot_row {
    int64_t next, end;
    scalar multiplier;
    scalar kept; /* the sum of its entries that met one of the lane's in the same column */
} pivot_row;

/* Subtracts the pivot row from a triangle's row, from its entry `at` on, where both have a column.
 */
KRILL_BODY void subtract_where_present(const krill_factor_rows_args *args, pivot_row *from,
                                       const krill_csr *part, scalar *values, row_span row,
                                       row_team team, int64_t at) {
    const krill_csr upper = as_assembled(&args->upper);
    const int64_t end = row.begin + row.length;
    for (at = own_entry(row, team, at); at < end; at += team.lanes) {
        const int64_t column = index_at(part->columns, at);
        from->next = skip_to_column(&upper, from->next, from->end, column);
        if (from->next == from->end) return;
        const int64_t offered = index_at(upper.columns, from->next);
        const int64_t far = at + (int64_t)NEARBY * team.lanes;
        if (offered == column) {
            const scalar u = ((const scalar *)args->upper_values)[from->next++];
            values[at] = minus(values[at], times(from->multiplier, u));
            from->kept = plus(from->kept, u);
        } else if (far < end && index_at(part->columns, far) < offered) {
            at = own_entry(row, team, lower_bound(part->columns, far, end, offered)) - team.lanes;
        }
    }
}

/* The row in each triangle. A team that has no row has no entries. */
typedef struct row_parts {
    row_span lower, upper;
} row_parts;

/* Takes out the k-th of all lower entries, which is `entry` by now. */
KRILL_BODY pivot_row eliminate_entry(const krill_factor_rows_args *args, int64_t row,
                                     row_parts parts, row_team team, int64_t k, scalar entry,
                                     pivot_terms *terms) {
    const krill_csr lower = as_assembled(&args->lower);
    const krill_csr upper = as_assembled(&args->upper);
    scalar *l = (scalar *)args->lower_values;
    scalar *u = (scalar *)args->upper_values;
    const int64_t above = index_at(lower.columns, k);
    const int64_t first = index_at(upper.row_start, above);
    const int64_t last = index_at(upper.row_start, above + 1);
    const int64_t transposed = skip_to_column(&upper, first, last, row);
    const scalar multiplier = times(args->is_hermitian ? conjugate(u[transposed]) : entry,
                                    ((const scalar *)args->inverse_pivots)[above]);
    if (own_entry(parts.lower, team, k) == k) l[k] = multiplier;
    pivot_row from = {first, transposed, multiplier, zero()};
    if (!args->is_hermitian || args->weight > 0)
        subtract_where_present(args, &from, &lower, l, parts.lower, team, k + 1);
    from.next = transposed;
    from.end = last;
    if (transposed < last && index_at(upper.columns, transposed) == row) {
        take_from_pivot(terms, times(multiplier, u[from.next++]));
        if (leads(team)) from.kept = plus(from.kept, u[transposed]);
    }
    subtract_where_present(args, &from, &upper, u, parts.upper, team, parts.upper.begin);
    return from;
}

KRILL_BODY pivot_terms eliminate_row(const krill_factor_rows_args *args, int64_t row,
                                     row_parts parts, row_team team) {
    const row_team group = {0, KRILL_TILE_LANES};
    const int64_t steps = largest_in(group, parts.lower.length);
    pivot_terms terms = {zero(), 0};
    const int64_t end = parts.lower.begin + parts.lower.length;
    for (int64_t k = parts.lower.begin, ready = k; k < parts.lower.begin + steps; k++) {
        const bool has_entry = k < end;
        if (k == ready) ready = await_pivot_rows(args, k, end);
        scalar entry = zero();
        if (!args->is_hermitian) {
            if (has_entry && own_entry(parts.lower, team, k) == k)
                entry = ((const scalar *)args->lower_values)[k];
            entry = scalar_sum_in(team, entry);
        }
        pivot_row from = {0, 0, zero(), zero()};
        if (has_entry) from = eliminate_entry(args, row, parts, team, k, entry, &terms);
        if (!(args->weight > 0)) continue;
        const scalar kept = scalar_sum_in(team, from.kept);
        if (!has_entry) continue;
        const scalar all = ((const scalar *)args->upper_sums)[index_at(args->lower.columns, k)];
        take_from_pivot(&terms,
                        scaled((real)args->weight, times(from.multiplier, minus(all, kept))));
    }
    return terms;
}

/* The sum of a row's magnitudes in one triangle. */
KRILL_BODY double size_of_row(const void *values, row_span row, row_team team) {
    double size = 0;
    KRILL_FOR_SHARE (k, team, row) size += rough_magnitude(((const scalar *)values)[k]);
    return sum_in(team, size);
}

KRILL_BODY void sum_upper_row(const krill_factor_rows_args *args, int64_t row, row_span upper,
                              row_team team) {
    scalar sum = zero();
    KRILL_FOR_SHARE (k, team, upper) sum = plus(sum, ((const scalar *)args->upper_values)[k]);
    sum = scalar_sum_in(team, sum);
    if (leads(team)) ((scalar *)args->upper_sums)[row] = sum;
}

KRILL_BODY scalar diagonal_of_row(const krill_factor_rows_args *args, int64_t row) {
    const krill_csr pattern = as_assembled(&args->pattern);
    const int64_t end = index_at(pattern.row_start, row + 1);
    const int64_t k = skip_to_column(&pattern, index_at(pattern.row_start, row), end, row);
    const bool is_stored = k < end && index_at(pattern.columns, k) == row;
    return is_stored ? ((const scalar *)args->values)[k] : zero();
}

/* A number of this size in the direction of `a`, or positive if that has none. */
KRILL_BODY scalar along(scalar a, double size) {
    const double length = rough_magnitude(a);
    if (!(length > 0)) return narrow(number(size, 0));
    return narrow(number(real_part(a) / length * size, imaginary_part(a) / length * size));
}

KRILL_BODY void factor_rows_at(const krill_factor_rows_args *args, int64_t row, row_team team,
                               krill_maxima *maxima) {
    const krill_csr lower = as_assembled(&args->lower);
    const krill_csr upper = as_assembled(&args->upper);
    row_parts parts = {span_of(&lower, row), span_of(&upper, row)};
    if (team.lane >= team.lanes) parts.lower.length = parts.upper.length = 0;
    const bool is_hermitian = args->is_hermitian;
    scalar diagonal = diagonal_of_row(args, row);
    if (is_hermitian) diagonal = make_scalar(real_part(diagonal), 0);
    double size = rough_magnitude(diagonal) + size_of_row(args->lower_values, parts.lower, team);
    size += size_of_row(args->upper_values, parts.upper, team);
    if (size == 0) size = args->largest;

    pivot_terms terms = eliminate_row(args, row, parts, team);
    if (is_hermitian) terms.sum = make_scalar(real_part(terms.sum), 0);
    terms.size += rough_magnitude(diagonal);
    if (args->weight > 0) sum_upper_row(args, row, parts.upper, team);
    const double upper_size = size_of_row(args->upper_values, parts.upper, team);
    if (!leads(team)) return;

    /* A zero diagonal is shifted the way that elimination has moved it, or for Hermitian factors
     * to the sign of the pivots that did so. Small Hermitian shifts are multiples of the diagonal
     * (Manteuffel), which no symmetric scaling of the matrix disturbs. */
    const scalar outwards = is_zero(diagonal) ? scaled(is_hermitian ? -1 : 1, terms.sum) : diagonal;
    const bool follows_diagonal = is_hermitian && args->shift < 1 && !is_zero(diagonal);
    const double shift = args->shift * (follows_diagonal ? rough_magnitude(diagonal) : size);
    scalar pivot = plus(diagonal, terms.sum);
    if (shift > 0) pivot = plus(pivot, along(outwards, shift));

    /* A shift that only just avoids zero would leave the factors unstable. */
    const double least = args->tolerance * terms.size + shift / 2;
    if (upper_size == 0 && rough_magnitude(pivot) <= least) {
        pivot = along(outwards, terms.size > 0 ? terms.size + shift : size);
        note_first(maxima, KRILL_FIRST_RAISED_PIVOT, row);
    }
    const scalar inverse = inverse_or_zero(pivot);
    const bool has_wrong_sign = is_hermitian && (real_part(pivot) < 0) != (real_part(outwards) < 0);
    const bool is_in_range = args->tolerance * (terms.size + upper_size) <= size;
    if (rough_magnitude(pivot) <= least || has_wrong_sign || !is_in_range || is_zero(inverse))
        note_first(maxima, KRILL_FIRST_BAD_PIVOT, row);
    ((scalar *)args->inverse_pivots)[row] = inverse;
}
