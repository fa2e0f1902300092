/* A stencil whose box the ranks have cut up. */
#include "tests/mpi/share.h"

enum { AXES = 3 };

typedef struct box {
    int64_t corner[AXES], size[AXES];
} box;

/* Each rank in turn takes a slab of what is left, across the next axis. So a side may meet several
 * ranks, and late ones may get nothing. */
static box box_of(box left, int rank) {
    for (int r = 0;; r++) {
        const int axis = left.size[r % AXES] > 1 ? r % AXES : 0;
        box taken = left;
        if (r < rank_count() - 1)
            taken.size[axis] = left.size[axis] / 3 + (r % 4 != 1 && left.size[axis] > 2);
        if (r == rank) return taken;
        left.corner[axis] += taken.size[axis];
        left.size[axis] -= taken.size[axis];
    }
}

static int64_t cells_in(box in) {
    return in.size[0] * in.size[1] * in.size[2];
}

/* The whole box's number for the k-th cell of a part, moved along an axis. -1 if that is outside.
 */
static int64_t cell_of(box whole, box part, int64_t k, int point, int32_t flags) {
    int64_t number_in_whole = 0;
    for (int64_t axis = 0, stride = 1; axis < AXES;
         k /= part.size[axis], stride *= whole.size[axis++]) {
        int64_t at = part.corner[axis] - whole.corner[axis] + k % part.size[axis];
        if (point > 0 && (point - 1) / 2 == axis) at += point % 2 ? -1 : 1;
        if ((at < 0 || at == whole.size[axis]) && !(flags & KRILL_PERIODIC_X << axis)) return -1;
        number_in_whole += (at + whole.size[axis]) % whole.size[axis] * stride;
    }
    return number_in_whole;
}

static void check_stencil(const setting *s, box whole, int32_t flags) {
    const int points = whole.size[2] > 1 ? 7 : 5;
    const box own = box_of(whole, this_rank());
    const int64_t n = cells_in(whole), rows = cells_in(own);
    trial *t = new_trial(s);
    EXPECT_SUCCESS(krill_solver_set_communicator(t->solver, MPI_COMM_WORLD));
    int64_t *row_of = SCRATCH(int64_t, rows + 1);
    for (int64_t k = 0; k < rows; k++) row_of[k] = cell_of(whole, own, k, 0, 0);
    for (uint64_t seed = 1; seed <= 2; seed++) {
        matrix *a = empty_matrix(n, points * n);
        krill_array parts[7];
        for (int point = 0; point < points; point++) {
            number *all = vector_for(s, n, 10 * seed + (uint64_t)point),
                   *given = SCRATCH(number, rows + 1);
            for (int64_t cell = 0; cell < n; cell++) {
                all[cell] = rounded(s->type, all[cell] + (point == 0 ? 40 : 0));
                const int64_t other = cell_of(whole, whole, cell, point, flags);
                const bool is_negated = point > 0 && flags & KRILL_NEIGHBOURS_ON_RIGHT;
                if (other >= 0) add_entry(a, cell, other, is_negated ? -all[cell] : all[cell]);
            }
            for (int64_t k = 0; k < rows; k++) given[k] = all[row_of[k]];
            parts[point] = store(s->matrix_place, s->type, rows, given);
        }
        describe_step(text("flags %d, %d points", flags, points));
        ALL_SUCCEED(seed > 1 ? krill_solver_update_parts(t->solver, points, parts, "")
                             : krill_solver_setup_box(t->solver, own.corner, own.size[0],
                                                      own.size[1], own.size[2], flags, points,
                                                      parts, options_on_ranks(s, "")));
        ALL(holds_rows_of(t, a, 0, rows, row_of));
    }
}

static void boxes_join_into_the_whole_stencil(const setting *s) {
    check_stencil(s, (box){{1, 1, 1}, {7, 5, 4}}, KRILL_PERIODIC_X | KRILL_PERIODIC_Z);
    check_stencil(s, (box){{-3, 0, 0}, {6, 7, 1}}, KRILL_PERIODIC_Y | KRILL_NEIGHBOURS_ON_RIGHT);
    if (tap_small()) return;
    check_stencil(s, (box){{0, 0, 0}, {9, 8, 7}}, 0);
    check_stencil(s, (box){{0, 5, 0}, {2, 1, 2}},
                  KRILL_PERIODIC_X | KRILL_PERIODIC_Y | KRILL_PERIODIC_Z);
}

static void boxes_that_do_not_fit_are_refused(const setting *s) {
    if (rank_count() == 1) {
        skip_test("a single box is the whole");
        return;
    }
    const trial *t = new_trial(s);
    const char *options = options_on_ranks(s, "");
    EXPECT_SUCCESS(krill_solver_set_communicator(t->solver, MPI_COMM_WORLD));
    const krill_array ones = store(HOST, s->type, 4, constant_vector(4, 1));
    const krill_array parts[] = {ones, ones, ones, ones, ones};
    const int64_t x = 2 * (int64_t)this_rank();
    ALL_FAIL(krill_solver_setup_box(t->solver, (int64_t[]){x - is_last_rank(), 0, 0}, 2, 2, 1, 0, 5,
                                    parts, options),
             KRILL_ERROR_INDEX, text("both have the cell (%d, 0, 0)", 2 * rank_count() - 3));
    ALL_FAIL(krill_solver_setup_box(t->solver, (int64_t[]){x, is_last_rank(), 0}, 2, 2, 1, 0, 5,
                                    parts, options),
             KRILL_ERROR_SIZE, "leaves gaps");
    ALL_FAIL(krill_solver_setup_box(t->solver, (int64_t[]){x, 0, 0}, 2, 2, 1, is_last_rank(), 5,
                                    parts, options),
             KRILL_ERROR_SIZE, "periodic directions");
    ALL_FAIL(krill_solver_setup_stencil(t->solver, 2, 2, 1, 0, 5, parts, options),
             KRILL_ERROR_STATE, "the corner of its box");
}

int box_tests(const test **tests) {
    static const test table[] = {
        TEST(boxes_join_into_the_whole_stencil, EVERY_TYPE),
        TEST(boxes_that_do_not_fit_are_refused, ONE_SETTING),
    };
    *tests = table;
    return COUNT(table);
}
