/* Every storage form across ranks, in each way to number it, and the transposed solves. */
#include "tests/mpi/share.h"

typedef enum form {
    BLOCKS,
    UPPER,
    LOWER,
    UPPER_COO,
    PADDED,
    FACES,
    HERMITIAN_FACES,
    SPLIT,
    HERMITIAN_SPLIT,
    FORMS
} form;

/* A matrix of dense blocks on the pattern of its nodes, which the share has. */
typedef struct blocks {
    share *h;
    int64_t side;
    bool is_row_major;
    matrix *whole; /* each block's entries follow each other, row after row */
} blocks;

static bool is_hermitian(form as) {
    return as != BLOCKS && as != PADDED && as != FACES && as != SPLIT;
}

static matrix *whole_of_blocks(const setting *s, const matrix *nodes, int64_t side, form as,
                               uint64_t seed) {
    matrix *pattern = empty_matrix(nodes->n * side, nodes->count * side * side);
    for (const entry *e = nodes->entries; e < nodes->entries + nodes->count; e++)
        for (int64_t k = 0; k < side * side; k++)
            add_entry(pattern, e->row * side + k / side, e->column * side + k % side, 0);
    return with_values(pattern, is_complex(s->type), is_hermitian(as) ? HERMITIAN : GENERAL, seed);
}

/* Some of this rank's blocks, in their order. */
typedef struct selection {
    int64_t count;
    number *rows, *starts, *columns, *values;
} selection;

enum { BELOW = 1, ON = 2, ABOVE = 4, OF_GHOSTS = 8 };

/* With global columns, a ghost's block is above or below too, unless ghosts are `apart`. */
static selection select_blocks(const blocks *of, unsigned kinds, bool apart) {
    const share *h = of->h;
    const matrix *nodes = h->t->a;
    const int64_t size = of->side * of->side, base = h->t->s->base;
    selection made = {0, SCRATCH(number, nodes->count + 1), SCRATCH(number, h->rows + 1),
                      SCRATCH(number, nodes->count + 1), SCRATCH(number, nodes->count * size + 1)};
    for (int64_t k = 0; k < nodes->count; k++) {
        const entry *e = &nodes->entries[k];
        if (!owns(h, e->row)) continue;
        const bool is_ghost = !owns(h, e->column) && (apart || is_local(h->in));
        const unsigned kind = is_ghost             ? OF_GHOSTS
                              : e->column < e->row ? BELOW
                              : e->column > e->row ? ABOVE
                                                   : ON;
        if (!(kinds & kind)) continue;
        made.rows[made.count] = e->row - h->first + base;
        made.columns[made.count] =
            base +
            (is_local(h->in) || (apart && !is_ghost) ? local_number(h, e->column) : e->column);
        for (int64_t v = 0; v < size; v++)
            made.values[made.count * size + v] =
                of->whole
                    ->entries[k * size +
                              (of->is_row_major ? v : v % of->side * of->side + v / of->side)]
                    .value;
        made.starts[e->row - h->first + 1] += 1;
        made.count++;
    }
    made.starts[0] = base;
    for (int64_t row = 0; row < h->rows; row++) made.starts[row + 1] += made.starts[row];
    return made;
}

static krill_array indices(const setting *s, int64_t count, const number *numbers) {
    return store(s->matrix_place, s->column_type, count, numbers);
}

static krill_array values_of(const blocks *of, selection some) {
    const setting *s = of->h->t->s;
    return store(s->matrix_place, s->type, some.count * of->side * of->side, some.values);
}

static krill_block_rows rows_of(const blocks *of, selection some, int64_t first_start) {
    const setting *s = of->h->t->s;
    for (int64_t row = 0; row <= of->h->rows; row++) some.starts[row] += first_start - s->base;
    return (krill_block_rows){indices(s, of->h->rows + 1, some.starts),
                              indices(s, some.count, some.columns), values_of(of, some)};
}

/* Each gives the form to a set-up, or if the options are null, its values to an update. */

static krill_status give_rows(const blocks *of, form as, const char *options) {
    const share *h = of->h;
    const unsigned kinds =
        ON | OF_GHOSTS | (as != LOWER ? ABOVE : 0) | (as == BLOCKS || as == LOWER ? BELOW : 0);
    selection some = select_blocks(of, kinds, false);
    const krill_block_rows rows = rows_of(of, some, h->t->s->base);
    if (!options) return krill_solver_update(h->t->solver, rows.values, "");
    options = text("%s stored=%s", options,
                   as == BLOCKS  ? "full"
                   : as == LOWER ? "lower"
                                 : "upper");
    if (as != UPPER_COO)
        return krill_solver_setup_bsr(h->t->solver, h->rows, (int32_t)of->side,
                                      of->is_row_major ? KRILL_ROW_MAJOR : KRILL_COLUMN_MAJOR,
                                      rows.row_start, rows.columns, rows.values, options);
    for (int64_t k = 0; !is_local(h->in) && k < some.count; k++) some.rows[k] += h->first;
    return krill_solver_setup_coo(h->t->solver, h->rows, some.count,
                                  indices(h->t->s, some.count, some.rows), rows.columns,
                                  rows.values, options);
}

static krill_status give_padded(const blocks *of, const char *options) {
    enum { WIDTH = 40 };
    const share *h = of->h;
    const setting *s = h->t->s;
    const selection all = select_blocks(of, BELOW | ON | ABOVE | OF_GHOSTS, false);
    number *counts = SCRATCH(number, h->rows + 1),
           *columns = constant_vector(h->rows * WIDTH + 1, -99);
    number *values = constant_vector(h->rows * WIDTH + 1, 99);
    for (int64_t k = 0; k < all.count; k++) {
        const int64_t row = (int64_t)all.rows[k] - s->base, slot = (int64_t)counts[row];
        if (slot == WIDTH) tap_bail("a row is too long");
        columns[slot * h->rows + row] = all.columns[k];
        values[slot * h->rows + row] = all.values[k];
        counts[row] += 1;
    }
    const krill_array table = store(s->matrix_place, s->type, h->rows * WIDTH, values);
    if (!options) return krill_solver_update(h->t->solver, table, "");
    return krill_solver_setup_padded(h->t->solver, h->rows, WIDTH, KRILL_COLUMN_MAJOR,
                                     indices(s, h->rows, counts),
                                     indices(s, h->rows * WIDTH, columns), table, options);
}

/* The lower blocks in the order of the upper ones that face them. */
static selection facing(const blocks *of, selection upper, selection lower) {
    const int64_t size = of->side * of->side;
    selection made = upper;
    made.values = SCRATCH(number, upper.count * size + 1);
    for (int64_t f = 0; f < upper.count; f++) {
        int64_t k = (int64_t)lower.starts[(int64_t)upper.columns[f] - of->h->t->s->base] -
                    of->h->t->s->base;
        while (lower.columns[k] != upper.rows[f]) k++;
        for (int64_t v = 0; v < size; v++) made.values[f * size + v] = lower.values[k * size + v];
    }
    return made;
}

static krill_status give_faces(const blocks *of, bool has_lower, const char *options) {
    const share *h = of->h;
    const setting *s = h->t->s;
    const selection upper = select_blocks(of, ABOVE, true),
                    outer = select_blocks(of, OF_GHOSTS, true);
    const krill_array lower = has_lower
                                  ? values_of(of, facing(of, upper, select_blocks(of, BELOW, true)))
                                  : krill_no_array();
    const krill_outer_faces others = {outer.count, indices(s, outer.count, outer.rows),
                                      indices(s, outer.count, outer.columns), values_of(of, outer)};
    const krill_array parts[] = {values_of(of, select_blocks(of, ON, true)), values_of(of, upper),
                                 has_lower ? lower : others.values, others.values};
    if (!options) return krill_solver_update_parts(h->t->solver, 3 + has_lower, parts, "");
    return krill_solver_setup_ldu(h->t->solver, h->rows, upper.count, (int32_t)of->side,
                                  of->is_row_major ? KRILL_ROW_MAJOR : KRILL_COLUMN_MAJOR,
                                  indices(s, upper.count, upper.rows),
                                  indices(s, upper.count, upper.columns), parts[0], parts[1], lower,
                                  &others, options);
}

static krill_status give_split(const blocks *of, bool has_lower, const char *options) {
    const share *h = of->h;
    const krill_block_rows upper = rows_of(of, select_blocks(of, ABOVE | OF_GHOSTS, false), 0);
    const krill_block_rows lower = rows_of(of, select_blocks(of, BELOW, false), h->t->s->base);
    const krill_array parts[] = {values_of(of, select_blocks(of, ON, false)), upper.values,
                                 lower.values};
    if (!options) return krill_solver_update_parts(h->t->solver, 2 + has_lower, parts, "");
    return krill_solver_setup_split_bsr(h->t->solver, h->rows, (int32_t)of->side,
                                        of->is_row_major ? KRILL_ROW_MAJOR : KRILL_COLUMN_MAJOR,
                                        parts[0], &upper, has_lower ? &lower : NULL, options);
}

static krill_status give(const blocks *of, form as, const char *options) {
    if (as == PADDED) return give_padded(of, options);
    if (as == FACES || as == HERMITIAN_FACES) return give_faces(of, as == FACES, options);
    return as >= SPLIT ? give_split(of, as == SPLIT, options) : give_rows(of, as, options);
}

static void check_form(const setting *s, const matrix *nodes, form as, way in, int turn) {
    const bool takes_blocks = as != PADDED && as != UPPER_COO && in != OWN_EXCHANGE;
    blocks of = {new_share(s, nodes, (cut)(turn % CUTS), in), takes_blocks ? 1 + turn % 3 : 1,
                 turn % 2, NULL};
    const share *h = of.h;
    describe_step(text("form %d, way %d, blocks of %d", as, in, (int)of.side));
    const char *options =
        options_on_ranks(s, turn % 2 ? "precond=jacobi" : "precond=amg coarsest=20");
    for (uint64_t seed = 1; seed <= 2; seed++) {
        of.whole = whole_of_blocks(s, nodes, of.side, as, seed);
        if (!on_all_ranks(ALL_SUCCEED(give(&of, as, seed == 1 ? options : NULL)))) return;
        ALL(holds_rows_of(h->t, of.whole, h->first * of.side, h->rows * of.side, NULL));
    }
}

static void every_form_holds_its_matrix_in_every_numbering(const setting *s) {
    const matrix *nodes = star_grid_pattern(tap_small() ? 27 : 100);
    int turn = s->type;
    for (form as = 0; as < FORMS; as++, turn++)
        for (way in = ROWS_IN_COO; in < WAYS; in++, turn += 2)
            if (!tap_small() || (as + in + (unsigned)s->type) % 3 == 0)
                check_form(s, nodes, as, in, turn);
}

static void forms_name_what_is_wrong_across_ranks(const setting *s) {
    const matrix *nodes = chain_pattern(24);
    blocks of = {new_share(s, nodes, EVEN, ROWS_IN_CSR), 1, false,
                 whole_of_blocks(s, nodes, 1, UPPER, 1)};
    const share *h = of.h;
    const krill_block_rows all =
        rows_of(&of, select_blocks(&of, ON | ABOVE | (is_last_rank() ? BELOW : 0), false), s->base);
    ALL_FAIL(krill_solver_setup(h->t->solver, h->rows, h->rows, all.row_start, all.columns,
                                all.values, options_on_ranks(s, "stored=upper")),
             KRILL_ERROR_INDEX, "below the diagonal");
    const krill_array one = indices(s, 1, VECTOR(s->base));
    const krill_outer_faces outer = {is_last_rank(), one, indices(s, 1, VECTOR(24 + s->base)),
                                     all.values};
    ALL_FAIL(krill_solver_setup_ldu(h->t->solver, h->rows, 0, 1, KRILL_ROW_MAJOR, one, one,
                                    all.values, all.values, krill_no_array(), &outer,
                                    options_on_ranks(s, "")),
             KRILL_ERROR_INDEX, "one side of an outer face is no cell");
    krill_block_rows bad = all;
    bad.row_start.extent[0] -= is_last_rank();
    ALL_FAIL(krill_solver_setup_split_bsr(h->t->solver, h->rows, 1, KRILL_ROW_MAJOR, all.values,
                                          &all, &bad, options_on_ranks(s, "")),
             KRILL_ERROR_LENGTH, "in the lower part");
    if (rank_count() > 1)
        ALL_FAIL(give(&of, is_last_rank() ? PADDED : BLOCKS, options_on_ranks(s, "")),
                 KRILL_ERROR_SIZE, "the form of their matrices");
}

static bool solves_transposed(share *h, int32_t operation) {
    const setting *s = h->t->s;
    const number *wanted = vector_for(s, h->n, 5);
    const krill_array b = part_of(h, s->b_place, multiply(operated_on(h->t->a, operation), wanted));
    const krill_array x = part_of(h, s->x_place, constant_vector(h->n, 0));
    return ALL_SUCCEED(krill_solver_solve_transposed(h->t->solver, operation, b, x, NULL)) &&
           distance(h->n, whole_of(h, x), wanted) <= closeness_of(s) * norm(h->n, wanted);
}

static void transposed_solves_follow_updates(const setting *s) {
    const matrix *pattern = mesh_pattern(tap_small() ? 60 : 400);
    for (way in = 0; in < WAYS; in++) {
        share *h = set_up_share(s, filled(s, pattern, GENERAL), (cut)(in % CUTS), in,
                                in % 2 ? "precond=ilu" : "precond=amg coarsest=20");
        ALL(solves_transposed(h, KRILL_TRANSPOSE));
        ALL_SUCCEED(update_share(h, with_values(pattern, is_complex(s->type), GENERAL, 9), ""));
        ALL(solves_transposed(h, KRILL_ADJOINT));
        ALL(solves_transposed(h, KRILL_TRANSPOSE));
        ALL(share_converges(h));
    }
}

/* The caller's own exchange then lacks the ghosts of the transpose. */
static void transposed_solves_take_one_way_links(const setting *s) {
    const matrix *upwind = tridiagonal(40, -1, 3, 0);
    ALL(solves_transposed(set_up_share(s, upwind, GAPPY, NEIGHBOUR_LISTS, ""), KRILL_TRANSPOSE));
    share *h = set_up_share(s, upwind, EVEN, OWN_EXCHANGE, "precond=jacobi");
    const krill_array x = part_of(h, HOST, constant_vector(40, 1));
    if (rank_count() > 1)
        ALL_FAIL(krill_solver_solve_transposed(h->t->solver, KRILL_TRANSPOSE, x, x, NULL),
                 KRILL_ERROR_STATE, "that the exchange does not fill");
    ALL(share_converges(h));
}

int form_tests(const test **tests) {
    static const test table[] = {
        TEST(every_form_holds_its_matrix_in_every_numbering, EVERY_TYPE),
        TEST(forms_name_what_is_wrong_across_ranks, ONE_SETTING),
        TEST(transposed_solves_follow_updates, EVERY_TYPE),
        TEST(transposed_solves_take_one_way_links, ONE_SETTING),
    };
    *tests = table;
    return COUNT(table);
}
