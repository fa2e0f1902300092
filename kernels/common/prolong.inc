/* The bodies of kernels/prolong.h. */

KRILL_BODY void find_first_columns_at(const krill_find_first_columns_args *args, int64_t row) {
    const int32_t aggregate = args->aggregate[row];
    const int32_t unknown = (int32_t)row - node_of((int32_t)row, args->block) * args->block;
    if (aggregate >= 0)
        args->aggregate[row] =
            args->offset + aggregate * args->coarse_block + (args->has_modes ? 0 : unknown);
}

/* Without near-null vectors, each unknown of a node is interpolated from its own kind. */
KRILL_BODY bool is_of_same_kind(const krill_find_places_args *args, int64_t row, int32_t column) {
    const uint32_t block = (uint32_t)args->matrix.block;
    if (block == 1 || args->prolongator.tentative) return true;
    const int64_t ghost = column - args->matrix.pattern.rows;
    if (ghost >= 0 && args->ghost_numbers)
        return (uint32_t)row % block == args->ghost_numbers[ghost] % block;
    return (uint32_t)row % block == (uint32_t)column % block;
}

/* The magnitude from which an entry is strong. */
KRILL_BODY double least_strong(const krill_find_places_args *args, int64_t row, row_span span) {
    double largest = 0;
    for (int64_t k = span.begin; k < span.begin + span.length; k++) {
        const int32_t column = narrow_column(&args->matrix.pattern, k);
        if (column != row && is_of_same_kind(args, row, column))
            largest = greater(largest, magnitude(value_at(&args->matrix, k)));
    }
    return args->threshold * largest;
}

/* The place of a target among the first `*count`, which it joins if it is new and there is room. */
KRILL_BODY int32_t place_among(int32_t *targets, int32_t *count, int32_t target) {
    int32_t place = 0;
    targets[*count] = target;
    while (targets[place] != target) place++;
    if (place == KRILL_MOST_PLACES) return KRILL_LUMPED;
    *count += place == *count;
    return place;
}

KRILL_BODY void find_places_at(const krill_find_places_args *args, int64_t row) {
    const krill_prolongator *prolongator = &args->prolongator;
    const row_span span = span_of(&args->matrix.pattern, row);
    int32_t targets[KRILL_MOST_PLACES + 1];
    targets[0] = prolongator->first_column[row];
    int32_t count = targets[0] >= 0;
    const bool is_smoothed = count > 0 && span.length <= args->longest_row;
    const double strong = is_smoothed ? least_strong(args, row, span) : 0;
    for (int64_t k = span.begin; k < span.begin + span.length; k++) {
        const int32_t column = narrow_column(&args->matrix.pattern, k);
        int32_t place = KRILL_IGNORED;
        if (is_smoothed && is_of_same_kind(args, row, column)) {
            const int32_t target = prolongator->first_column[column];
            const bool is_weak = column == row || magnitude(value_at(&args->matrix, k)) <= strong;
            place = target < 0 ? KRILL_GROUNDED
                    : is_weak  ? KRILL_LUMPED
                               : place_among(targets, &count, target);
        }
        prolongator->place[k] = (uint8_t)place;
    }
    args->lengths[row] = (int64_t)count * prolongator->width;
}

KRILL_BODY void list_place(const krill_prolongator *prolongator, int64_t first, int64_t column) {
    for (int32_t m = 0; m < prolongator->width; m++)
        ((int32_t *)prolongator->pattern.columns.data)[first + m] =
            prolongator->first_column[column] + m;
}

KRILL_BODY void list_places_at(const krill_list_places_args *args, int64_t row) {
    const krill_prolongator *prolongator = &args->prolongator;
    const row_span room = span_of(&prolongator->pattern, row);
    if (room.length == 0) return;
    list_place(prolongator, room.begin, row);
    int64_t k = span_of(&args->matrix.pattern, row).begin;
    for (int64_t place = 1; place * prolongator->width < room.length; place++) {
        while (prolongator->place[k] != place) k++;
        list_place(prolongator, room.begin + place * prolongator->width,
                   narrow_column(&args->matrix.pattern, k));
    }
}

/* The share of an entry that its twin matches. The rest is convection, and smoothing with that
 * would cost the coarse matrix its upwinding. */
KRILL_BODY real diffusive_share(const krill_scaled *matrix, int64_t row, int64_t k) {
    const int64_t column = narrow_column(&matrix->pattern, k);
    if (column >= matrix->pattern.rows) return 0;
    const scalar entry = times(weight_of_row(matrix, row), value_at(matrix, k));
    const scalar twin = times(weight_of_row(matrix, column), element_at(matrix, column, row));
    if ((real_part(entry) < 0) != (real_part(twin) < 0) || is_zero(entry)) return 0;
    return (real)fmin(1.0, magnitude(twin) / magnitude(entry));
}

/* sums += value times a row of T */
KRILL_BODY void add_tentative(const krill_prolongator *prolongator, scalar value, int64_t row,
                              scalar *sums) {
    if (!prolongator->tentative) {
        *sums = plus(*sums, value);
        return;
    }
    const scalar *factors = (const scalar *)prolongator->tentative + row * prolongator->width;
    for (int32_t m = 0; m < prolongator->width; m++)
        sums[m] = plus(sums[m], times(value, factors[m]));
}

KRILL_BODY void smooth_prolongator_at(const krill_smooth_prolongator_args *args, int64_t row) {
    const krill_scaled *matrix = &args->matrix;
    const krill_prolongator *prolongator = &args->prolongator;
    const row_span room = span_of(&prolongator->pattern, row);
    if (room.length == 0) return;
    scalar *sums = (scalar *)args->values + room.begin;
    for (int64_t p = 0; p < room.length; p++) sums[p] = zero();

    const row_span span = span_of(&matrix->pattern, row);
    scalar lumped = zero();
    double all = 0;
    double kept = 0;
    for (int64_t k = span.begin; k < span.begin + span.length; k++) {
        const int32_t place = prolongator->place[k];
        scalar value = scaled((real)matrix->factor, value_at(matrix, k));
        all += magnitude(value);
        if (place != KRILL_IGNORED) kept += magnitude(value);
        if (place == KRILL_LUMPED) lumped = plus(lumped, value);
        if (place >= KRILL_MOST_PLACES) continue;
        if (!matrix->is_hermitian) {
            const scalar diffusive = scaled(diffusive_share(matrix, row, k), value);
            lumped = plus(lumped, minus(value, diffusive));
            value = diffusive;
        }
        add_tentative(prolongator, value,
                      prolongator->tentative ? narrow_column(&matrix->pattern, k) : 0,
                      sums + (ptrdiff_t)place * prolongator->width);
    }

    /* The weight suits the whole row, so it grows with what was ignored. */
    const real weight = kept > 0 ? (real)(args->weight * (all / kept)) : 0;
    const scalar step =
        scaled(-weight, times(scale_at(matrix->in, row), scale_at(matrix->out, row)));
    for (int64_t p = 0; p < room.length; p++) sums[p] = times(step, sums[p]);
    add_tentative(prolongator, plus(make_scalar(1, 0), times(step, lumped)), row, sums);
}

KRILL_BODY void fill_restriction_at(const krill_fill_restriction_args *args, int64_t k) {
    const scalar value = ((const scalar *)args->from)[index_at(args->source, k)];
    ((scalar *)args->to)[k] =
        times(conjugate(value), weight_of_row(&args->matrix, index_at(args->columns, k)));
}

/* An aggregate's rows of T. */
KRILL_BODY scalar *member_row(const krill_orthonormalize_args *args, int64_t k) {
    return (scalar *)args->tentative + index_or_identity(args->members, k) * args->width;
}

KRILL_BODY scalar dot_of_columns(const krill_orthonormalize_args *args, int64_t begin, int64_t end,
                                 int32_t left, int32_t right) {
    scalar dot = zero();
    for (int64_t k = begin; k < end; k++)
        dot = plus(dot, times(conjugate(member_row(args, k)[left]), member_row(args, k)[right]));
    return dot;
}

/* Gram-Schmidt, twice over. */
KRILL_BODY void orthonormalize_at(const krill_orthonormalize_args *args, int64_t aggregate) {
    const int64_t width = args->width;
    const int64_t begin = index_at(args->member_start, aggregate);
    const int64_t end = index_at(args->member_start, aggregate + 1);
    scalar *coarse = (scalar *)args->coarse_modes + aggregate * width * width;
    for (int64_t e = 0; e < width * width; e++) coarse[e] = zero();

    for (int32_t m = 0; m < width; m++) {
        const scalar *mode = (const scalar *)args->modes + m * args->mode_step;
        for (int64_t k = begin; k < end; k++)
            member_row(args, k)[m] = mode[index_or_identity(args->members, k) * args->row_step];
        const double before = sqrt(widen(dot_of_columns(args, begin, end, m, m)).re);
        for (int32_t turn = 0; turn < 2 * m; turn++) {
            const int32_t earlier = turn % m;
            const scalar part = dot_of_columns(args, begin, end, earlier, m);
            coarse[earlier * width + m] = plus(coarse[earlier * width + m], part);
            for (int64_t k = begin; k < end; k++) {
                scalar *row = member_row(args, k);
                row[m] = minus(row[m], times(part, row[earlier]));
            }
        }
        const double after = sqrt(widen(dot_of_columns(args, begin, end, m, m)).re);
        const bool is_new = after > args->tolerance * before;
        coarse[m * width + m] = make_scalar(is_new ? (real)after : 0, 0);
        for (int64_t k = begin; k < end; k++)
            member_row(args, k)[m] = scaled(is_new ? (real)(1 / after) : 0, member_row(args, k)[m]);
    }
}
