/* The bodies of recycle.h. */
#include "kernels/krylov/recycle.h"
#include "kernels/runtime/scalar.inc"

KRILL_BODY bool is_left_out(const krill_differences *differences, int64_t i) {
    return differences->held && !is_zero(((const scalar *)differences->held)[i]);
}

KRILL_BODY void recycle_solution_at(const krill_recycle_solution_args *args, int64_t i) {
    const krill_differences *differences = &args->differences;
    const bool is_held = is_left_out(differences, i);
    scalar *place = (scalar *)differences->vectors + i;
    scalar next = is_held ? zero() : ((const scalar *)args->x)[i];
    scalar
        old[KRILL_MOST_RECYCLED]; /* read first, so that a GPU has the loads under way together */
    KRILL_UNROLL for (int32_t j = 0; j < KRILL_MOST_RECYCLED; j++) old[j] =
        j + 1 < differences->count && !is_held ? place[j * differences->pitch] : zero();
    KRILL_UNROLL for (int32_t j = 0; j < KRILL_MOST_RECYCLED; j++) {
        if (j < differences->count) place[j * differences->pitch] = next;
        next = minus(next, old[j]);
    }
}

KRILL_BODY void move_guess_at(const krill_move_guess_args *args, int64_t i) {
    const krill_differences *differences = &args->differences;
    const scalar *row = (const scalar *)differences->vectors + i;
    scalar gain = zero();
    KRILL_UNROLL for (int32_t j = 0; j < KRILL_MOST_RECYCLED; j++) {
        if (j >= differences->count) break;
        gain = plus(gain, times(narrow(args->factors[j]), row[j * differences->pitch]));
    }
    if (is_left_out(differences, i)) gain = zero();
    const scalar old = ((const scalar *)args->x)[i];
    ((scalar *)args->old_x)[i] = old;
    ((scalar *)args->x)[i] = plus(old, gain);
}
