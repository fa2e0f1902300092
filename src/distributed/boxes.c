#include "src/distributed/boxes.h"

#include "kernels/runtime/basics.h"
#include "src/runtime/error.h"

#include <inttypes.h>

enum { AXES = 3, FURTHEST = INT32_MAX };

/* The cells from `low` up to `high`. */
typedef struct box {
    int64_t low[AXES], high[AXES];
} box;

static box overlap(box a, const box *b) {
    for (int32_t axis = 0; axis < AXES; axis++) {
        a.low[axis] = larger(a.low[axis], b->low[axis]);
        a.high[axis] = larger(a.low[axis], smaller(a.high[axis], b->high[axis]));
    }
    return a;
}

static double cells_in(const box *in) {
    double cells = 1;
    for (int32_t axis = 0; axis < AXES; axis++) cells *= (double)(in->high[axis] - in->low[axis]);
    return cells;
}

/* x varies fastest. */
static int64_t place_in(const box *in, const int64_t *cell) {
    int64_t place = 0;
    for (int32_t axis = AXES - 1; axis >= 0; axis--)
        place = place * (in->high[axis] - in->low[axis]) + cell[axis] - in->low[axis];
    return place;
}

static krill_status gather_boxes(krill_context *context, const krill_storage_shape *shape,
                                 const int64_t *corner, box **boxes) {
    const int64_t size = krill_rank_count(context);
    for (int32_t axis = 0; axis < AXES; axis++)
        if (corner[axis] < -FURTHEST || corner[axis] > FURTHEST)
            return KRILL_FAIL(KRILL_ERROR_TOO_LARGE,
                              "the box's corner is at %" PRId64 ", past the limit of %d either way",
                              corner[axis], FURTHEST);
    double *sums = krill_borrow_on_host(context, size * 2 * AXES, sizeof *sums);
    *boxes = krill_borrow_on_host(context, size, sizeof **boxes);
    if (!sums || !*boxes) return KRILL_ERROR_MEMORY;
    for (int64_t k = 0; k < size * AXES; k++) {
        const bool is_own = k / AXES == krill_rank(context) && shape->rows > 0;
        sums[2 * k] = is_own ? (double)corner[k % AXES] : 0;
        sums[2 * k + 1] = is_own ? (double)(corner[k % AXES] + shape->box[k % AXES]) : 0;
    }
    KRILL_TRY(krill_sum_over_ranks(context, (int32_t)(size * 2 * AXES), sums));
    for (int64_t k = 0; k < size * AXES; k++) {
        (*boxes)[k / AXES].low[k % AXES] = (int64_t)sums[2 * k];
        (*boxes)[k / AXES].high[k % AXES] = (int64_t)sums[2 * k + 1];
    }
    return KRILL_SUCCESS;
}

static krill_status find_whole(krill_context *context, const box *boxes, int64_t cells,
                               box *whole) {
    const int32_t rank = krill_rank(context);
    *whole = (box){{INT64_MAX, INT64_MAX, INT64_MAX}, {INT64_MIN, INT64_MIN, INT64_MIN}};
    for (int32_t r = 0; r < krill_rank_count(context); r++) {
        const box both = overlap(boxes[rank], &boxes[r]);
        if (r != rank && cells_in(&both) > 0)
            return KRILL_FAIL(KRILL_ERROR_INDEX,
                              "the boxes of ranks %" PRId32 " and %" PRId32
                              " both have the cell (%" PRId64 ", %" PRId64 ", %" PRId64 ")",
                              rank, r, both.low[0], both.low[1], both.low[2]);
        for (int32_t axis = 0; axis < AXES && cells_in(&boxes[r]) > 0; axis++) {
            whole->low[axis] = smaller(whole->low[axis], boxes[r].low[axis]);
            whole->high[axis] = larger(whole->high[axis], boxes[r].high[axis]);
        }
    }
    KRILL_TRY(krill_keep_in_step(context));
    if (cells == 0 || cells_in(whole) == (double)cells) return KRILL_SUCCESS;
    return KRILL_FAIL(KRILL_ERROR_SIZE,
                      "the ranks' boxes have %" PRId64 " cells, which leaves gaps in the %" PRId64
                      " by %" PRId64 " by %" PRId64 " that they span",
                      cells, whole->high[0] - whole->low[0], whole->high[1] - whole->low[1],
                      whole->high[2] - whole->low[2]);
}

static void number_side(const krill_context *context, const krill_partition *partition,
                        const box *boxes, const box *side, int64_t *numbers) {
    for (int32_t r = 0; r < krill_rank_count(context); r++) {
        const box part = overlap(*side, &boxes[r]);
        if (cells_in(&part) == 0) continue;
        int64_t cell[AXES];
        for (cell[2] = part.low[2]; cell[2] < part.high[2]; cell[2]++)
            for (cell[1] = part.low[1]; cell[1] < part.high[1]; cell[1]++)
                for (cell[0] = part.low[0]; cell[0] < part.high[0]; cell[0]++)
                    numbers[place_in(side, cell)] =
                        partition->starts[r] + place_in(&boxes[r], cell);
    }
}

krill_status krill_number_by_boxes(krill_context *context, const krill_storage_shape *shape,
                                   const int64_t corner[3], const krill_partition *partition,
                                   int64_t **numbers, int64_t *count) {
    KRILL_TRY(krill_check_alike(
        context, shape->periodic[0] + 2 * shape->periodic[1] + 4 * shape->periodic[2],
        "the stencil's periodic directions"));
    box *boxes = NULL;
    box whole;
    KRILL_TRY(gather_boxes(context, shape, corner, &boxes));
    KRILL_TRY(find_whole(context, boxes, partition->total, &whole));
    *count = 0;
    for (int32_t axis = 0; axis < AXES && shape->rows > 0; axis++)
        *count += 2 * (shape->rows / shape->box[axis]);
    int64_t *next = *numbers = krill_borrow_on_host(context, *count, sizeof *next);
    if (!next) return KRILL_ERROR_MEMORY;
    for (int64_t k = 0; k < *count; k++) next[k] = -1;
    for (int32_t point = 0; point < 2 * AXES && shape->rows > 0; point++) {
        const int32_t axis = point / 2;
        box side = boxes[krill_rank(context)];
        int64_t layer = point % 2 ? side.high[axis] : side.low[axis] - 1;
        if (shape->periodic[axis] && layer == whole.high[axis]) layer = whole.low[axis];
        if (shape->periodic[axis] && layer < whole.low[axis]) layer = whole.high[axis] - 1;
        side.low[axis] = layer;
        side.high[axis] = layer + 1;
        number_side(context, partition, boxes, &side, next);
        next += shape->rows / shape->box[axis];
    }
    return KRILL_SUCCESS;
}
