/* A thread takes a row of the whole basis. Each pass of Gram-Schmidt reads the basis from memory
 * once: the second pass reads a row twice, but finds it in the cache. */
#include "kernels/runtime/gpu/loops.h"
#include "kernels/runtime/gpu/reduce.h"
#include "kernels/runtime/gpu/scalar.h"

#include "kernels/krylov/gmres_steps.h"

namespace krill {

template <class scalar>
struct gmres_bodies {
#include "kernels/krylov/gmres.inc"

    /* A thread keeps GROUP sums, which are this many dot products, and has RUN loads in flight. */
    static constexpr int32_t SUMS_PER_DOT = IS_COMPLEX ? 2 : 1;
    static constexpr int32_t DOTS = GROUP / SUMS_PER_DOT;
    static constexpr int32_t RUN = 8;

    /* Row i of RUN vectors from `first` on, with `filler` for those past the end. */
    KRILL_BODY void load_run(const scalar *basis, int64_t pitch, int64_t first, int64_t vectors,
                             int64_t i, scalar filler, scalar *run) {
#pragma unroll
        for (int32_t k = 0; k < RUN; k++)
            run[k] = first + k < vectors ? basis[(first + k) * pitch + i] : filler;
    }

    KRILL_BODY scalar basis_row(const scalar *basis, int64_t pitch, int64_t vectors,
                                const krill_number *coefficients, int64_t i) {
        scalar sum = zero();
        for (int64_t first = 0; first < vectors; first += RUN) {
            scalar run[RUN];
            load_run(basis, pitch, first, vectors, i, zero(), run);
#pragma unroll
            for (int32_t k = 0; k < RUN; k++)
                if (first + k < vectors)
                    sum = plus(sum, times(narrow(coefficients[first + k]), run[k]));
        }
        return sum;
    }

    /* Row i's share of so many dot products from `first` on. w itself follows the basis. */
    template <int32_t COUNT>
    KRILL_BODY void project_row(const krill_gmres_args &args, int64_t first, int64_t vectors,
                                int64_t i, double *sums) {
        const krill_arnoldi &arnoldi = args.arnoldi;
        const auto *basis = static_cast<const scalar *>(arnoldi.v);
        scalar w = static_cast<const scalar *>(args.w)[i];
        if (args.pass > 0 && first == 0) {
            w = minus(w, basis_row(basis, arnoldi.pitch, vectors, arnoldi.dots[0], i));
            static_cast<scalar *>(args.w)[i] = w;
        }
#pragma unroll
        for (int32_t at = 0; at < COUNT; at += RUN) {
            if (first + at > vectors) continue;
            scalar run[RUN];
            load_run(basis, arnoldi.pitch, first + at, vectors, i, w, run);
#pragma unroll
            for (int32_t k = 0; k < RUN; k++) {
                const int32_t s = (at + k) * SUMS_PER_DOT;
                const krill_number dot =
                    plus_dot(number(sums[s], sums[s + SUMS_PER_DOT - 1]), run[k], w);
                sums[s] = dot.re;
                if constexpr (IS_COMPLEX) sums[s + 1] = dot.im;
            }
        }
    }

    KRILL_BODY void extend_at(const krill_gmres_args *args, int64_t i) {
        if (gmres_rests(args)) return;
        const krill_arnoldi &arnoldi = args->arnoldi;
        const krill_arnoldi_state state = *arnoldi.state;
        extend_row(args, &state, i,
                   basis_row(static_cast<const scalar *>(arnoldi.v), arnoldi.pitch,
                             state.corrections, arnoldi.dots[1], i));
    }

    KRILL_BODY void combine_at(const krill_gmres_args *args, int64_t i) {
        if (gmres_rests(args)) return;
        const krill_arnoldi &arnoldi = args->arnoldi;
        combine_row(
            args, i,
            basis_row(directions_of(&arnoldi), arnoldi.pitch, arnoldi.state->steps, arnoldi.y, i));
    }
};

/* Returns to lane s the group's total of sums[s]. Each exchange halves the sums that a lane holds,
 * so all of them together take GROUP - 1 shuffles. */
template <int32_t HALF = GROUP / 2>
KRILL_BODY double deal_totals(double *sums) {
    const bool is_upper = (thread_in_block() & HALF) != 0;
#pragma unroll
    for (int32_t s = 0; s < HALF; s++) {
        const double lower = sums[s];
        const double upper = sums[s + HALF];
        sums[s] = (is_upper ? upper : lower) + __shfl_xor(is_upper ? lower : upper, HALF, GROUP);
    }
    if constexpr (HALF > 1)
        return deal_totals<HALF / 2>(sums);
    else
        return sums[0];
}

template <class Bodies, int32_t DOTS, int32_t RESIDENT>
__global__ void KRILL_RESIDENT_BOUNDS(BLOCK, RESIDENT)
    project_kernel(int64_t count, krill_gmres_args args) {
    __shared__ double of_group[BLOCK / GROUP][GROUP];
    if (gmres_rests(&args)) return;
    const int32_t thread = thread_in_block();
    const int64_t vectors = args.arnoldi.state->steps + 1;
    for (int64_t first = 0; first <= vectors; first += DOTS) {
        double sums[GROUP] = {};
        for (int64_t i = thread_in_grid(); i < count; i += threads_in_grid())
            Bodies::template project_row<DOTS>(args, first, vectors, i, sums);
        of_group[thread / GROUP][thread % GROUP] = deal_totals(sums);
        __syncthreads();
        if (thread < DOTS && first + thread <= vectors) {
            krill_number part = {0, 0};
            const int32_t s = thread * Bodies::SUMS_PER_DOT;
            for (const auto &totals : of_group) {
                part.re += totals[s];
                if constexpr (Bodies::IS_COMPLEX) part.im += totals[s + 1];
            }
            args.arnoldi.parts[(first + thread) * KRILL_ARNOLDI_PARTS + blockIdx.x] = part;
        }
        __syncthreads();
    }
}

namespace {

/* A group adds up the parts of one dot product. */
__global__ void __launch_bounds__(BLOCK) add_parts_kernel(int64_t parts, krill_gmres_args args) {
    if (gmres_rests(&args)) return;
    const krill_arnoldi &arnoldi = args.arnoldi;
    const int64_t lane = thread_in_block() % GROUP;
    for (int64_t j = thread_in_grid() / GROUP; j <= arnoldi.restart;
         j += threads_in_grid() / GROUP) {
        double sums[2] = {};
        if (j <= arnoldi.state->steps + 1) {
            for (int64_t p = lane; p < parts; p += GROUP) {
                const krill_number part = arnoldi.parts[j * KRILL_ARNOLDI_PARTS + p];
                sums[0] += part.re;
                sums[1] += part.im;
            }
            sum_over_lanes<2, GROUP>(sums);
        }
        krill_number *dots = args.pass > 0 ? arnoldi.dots[1] : arnoldi.dots[0];
        if (lane == 0) dots[j] = number(sums[0], sums[1]);
    }
}

__global__ void gmres_step_kernel(krill_gmres_step step, krill_gmres_args args) {
    run_gmres_step(step, &args);
}

void advance(krill_backend *backend, krill_gmres_step step, const krill_gmres_args *args) {
    launch(backend, gmres_step_kernel, grid{1, 1}, step, *args);
}

/* Two blocks to a multiprocessor have enough loads in flight, and their rows fit its cache. A short
 * basis takes more, and leaves the registers for them. */
template <class Bodies>
void project(krill_backend *backend, int64_t count, const krill_gmres_args *args) {
    constexpr int32_t FEW = 2, MANY = Bodies::IS_COMPLEX ? FEW : 4;
    const bool is_short = args->arnoldi.restart < Bodies::RUN;
    int64_t most = std::min<int64_t>(
        int64_t{is_short ? MANY : FEW} * state_of(backend).multiprocessors, KRILL_ARNOLDI_PARTS);
    if (backend->max_blocks > 0) most = std::min<int64_t>(most, backend->max_blocks);
    const int64_t blocks = std::min(divide_up(count, BLOCK), most);
    launch(backend,
           is_short ? project_kernel<Bodies, Bodies::RUN, MANY>
                    : project_kernel<Bodies, Bodies::DOTS, FEW>,
           grid{blocks, BLOCK}, count, *args);
    launch(backend, add_parts_kernel, grid_over(args->arnoldi.restart + 1, BLOCK / GROUP), blocks,
           *args);
}

} // namespace

void fill_tables(krill_gmres_kernels *tables) {
    for_each_type(tables, [](auto value, auto &table) {
        using bodies = gmres_bodies<decltype(value)>;
        table.keep_direction = each<bodies::keep_direction_at>;
        table.project = project<bodies>;
        table.extend = each<bodies::extend_at>;
        table.combine = each<bodies::combine_at>;
        table.advance = advance;
    });
}

} // namespace krill
