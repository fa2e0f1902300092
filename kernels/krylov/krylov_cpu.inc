#include "kernels/krylov/krylov.inc"
#include "kernels/runtime/cpu/loops.h"
#include "kernels/runtime/steps.h"

/* Defines a fused step from its body, which takes the remaining arguments. */
#define FUSED_STEP(name, ...)                                                                      \
    typedef krill_fused_args krill_##name##_args;                                                  \
    KRILL_BODY void name##_lane(const krill_fused_args *args, const coefficients *c, int64_t i,    \
                                krill_lanes *lanes, int64_t lane) {                                \
        double sums[KRILL_SUMS] = KRILL_NO_SUMS;                                                   \
        name##_at(args, c, __VA_ARGS__);                                                           \
        add_to_lane(lanes, lane, sums);                                                            \
    }                                                                                              \
    KRILL_CPU_WIDE static void name##_piece(const void *shared, krill_piece *piece) {              \
        const krill_fused_args args = *(const krill_fused_args *)shared;                           \
        const coefficients c = coefficients_of(args.outcome.krylov);                               \
        krill_lanes lanes = {{{0}}};                                                               \
        KRILL_CPU_EITHER(                                                                          \
            args.is_diagonal,                                                                      \
            KRILL_CPU_EITHER(args.diagonal,                                                        \
                             KRILL_CPU_LANES(piece->begin, piece->end,                             \
                                             name##_lane(&args, &c, i, &lanes, lane))))            \
        krill_cpu_add_lanes(&lanes, &piece->totals);                                               \
    }                                                                                              \
    KRILL_CPU_KERNEL(name, krill_cpu_reduce(count, name##_piece, args, &args->outcome))

FUSED_STEP(cg_update_residual, i, sums)
FUSED_STEP(cg_update_direction, i)
FUSED_STEP(bicgstab_half_step, i, sums)
FUSED_STEP(bicgstab_full_step, i, sums)
FUSED_STEP(bicgstab_update_direction, i)
KRILL_CPU_MAX(measure)

/* combine_terms_at for a window of elements, a term at a time. */
KRILL_CPU_WIDE static void combine_terms_piece(const void *shared, krill_piece *piece) {
    const krill_combine_terms_args *args = shared;
    scalar *y = args->y ? args->y : args->krylov->x;
    for (int64_t begin = piece->begin; begin < piece->end; begin += KRILL_WINDOW) {
        const int64_t count = smaller(KRILL_WINDOW, piece->end - begin);
        const size_t bytes = (size_t)count * sizeof *y;
        scalar sums[KRILL_WINDOW] = {0};
        if (!args->y) __builtin_memcpy(sums, y + begin, bytes);
        for (int32_t t = 0; t < KRILL_TERMS; t++) {
            if (!args->terms[t].vector) continue;
            const scalar factor = factor_of_term(args, t);
            const scalar *term = (const scalar *)args->terms[t].vector + begin;
            KRILL_CPU_LANES(0, count, sums[i] = plus(sums[i], times(factor, term[i])))
        }
        if (args->former) __builtin_memcpy((scalar *)args->former + begin, y + begin, bytes);
        __builtin_memcpy(y + begin, sums, bytes);
    }
}

KRILL_CPU_KERNEL(combine_terms,
                 if (!args->krylov->halt) krill_cpu_run(count, combine_terms_piece, args))
KRILL_CPU_LOOP(apply_diagonal, args.diagonal && !args.takes_magnitudes, apply_diagonal_at(&args, i))
KRILL_CPU_KERNEL(apply_diagonal, krill_cpu_run(count, apply_diagonal_piece, args))
KRILL_CPU_EACH(compute)

KRILL_CPU_EACH_TEAM(advance)

const krill_krylov_kernels KRILL_TYPED(krylov) = {
    .cg_update_residual = cg_update_residual,
    .cg_update_direction = cg_update_direction,
    .bicgstab_half_step = bicgstab_half_step,
    .bicgstab_full_step = bicgstab_full_step,
    .bicgstab_update_direction = bicgstab_update_direction,
    .measure = measure,
    .combine_terms = combine_terms,
    .apply_diagonal = apply_diagonal,
    .compute = compute,
    .advance = advance};
