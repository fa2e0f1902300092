/* A part is a whole row here. */
#include "kernels/amg/bundle.inc"
#include "kernels/runtime/cpu/loops.h"

KRILL_CPU_WIDE static void make_bundle_piece(const void *shared, krill_piece *piece) {
    krill_make_bundle_args args = *(const krill_make_bundle_args *)shared;
    args.width_bits = PART_BITS;
    for (int64_t row = piece->begin; row < piece->end; row++) make_bundle_at(&args, row, 0);
}

KRILL_CPU_WIDE static void relax_bundle_piece(const void *shared, krill_piece *piece) {
    krill_relax_bundle_args args = *(const krill_relax_bundle_args *)shared;
    const int32_t layout = args.step.matrix.layout;
    args.width_bits = PART_BITS;
    for (int64_t slot = piece->begin; slot < piece->end; slot++)
        finish_part(&args, layout, slot, 0, share_of_product(&args, layout, slot, 0, 0, 1));
}

KRILL_CPU_KERNEL(make_bundle, krill_cpu_run(count, make_bundle_piece, args))
KRILL_CPU_KERNEL(relax_bundle, krill_cpu_run(count, relax_bundle_piece, args))

const krill_bundle_kernels KRILL_TYPED(bundle) = {.make_bundle = make_bundle,
                                                  .relax_bundle = relax_bundle};
