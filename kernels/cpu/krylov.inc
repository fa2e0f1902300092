#include "kernels/common/krylov.inc"

/* Defines a fused step from its body, which takes the remaining arguments. */
#define FUSED_STEP(name, ...)                                                                      \
    typedef krill_fused_args krill_##name##_args;                                                  \
    KRILL_CPU_LOOP(name, const coefficients c = coefficients_of(args.outcome.krylov),              \
                   name##_at(&args, &c, __VA_ARGS__))                                              \
    KRILL_CPU_ENTRY(name, krill_cpu_reduce(count, name##_piece, args, &args->outcome))

FUSED_STEP(cg_update_residual, i, totals.sums)
FUSED_STEP(cg_update_direction, i)
FUSED_STEP(bicgstab_half_step, i, totals.sums)
FUSED_STEP(bicgstab_full_step, i, totals.sums)
FUSED_STEP(bicgstab_update_direction, i)
KRILL_CPU_SURVEY(measure)

static void advance(krill_backend *backend, const krill_outcome *outcome) {
    (void)backend;
    if (!has_halted(outcome)) run_step(outcome->krylov, outcome->step, outcome->sums);
}

static const krill_krylov_kernels krylov_kernels = {.cg_update_residual = cg_update_residual,
                                                    .cg_update_direction = cg_update_direction,
                                                    .bicgstab_half_step = bicgstab_half_step,
                                                    .bicgstab_full_step = bicgstab_full_step,
                                                    .bicgstab_update_direction =
                                                        bicgstab_update_direction,
                                                    .measure = measure,
                                                    .advance = advance};
