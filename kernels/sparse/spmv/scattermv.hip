/* Floating-point atomics would not repeat, so the sums are in fixed point, with one for each real
 * and each imaginary part. A transposed matrix is read in both of their passes. Coordinates are
 * read once: each run of neighbours in one row is summed as usual, and listed for the second. */
#include "kernels/runtime/gpu/loops.h"
#include "kernels/runtime/gpu/scalar.h"
#include "kernels/sparse/spmv/fixed_sums_gpu.h"
#include "kernels/sparse/spmv/scattermv.h"

namespace krill {
namespace {

/* Its order varies from one call to the next, but its contents do not. */
struct run_list {
    unsigned long long *count;
    double *sums;
    krill_indices rows;
};

struct scatter_job : krill_scattermv_args {
    fixed_sums sums;
    run_list runs;
};

template <class scalar>
struct scatter_bodies {
#include "kernels/runtime/scalar.inc"

    static constexpr int32_t PARTS = IS_COMPLEX ? 2 : 1;

    struct term {
        double part[PARTS];
    };

    /* Both passes must round it alike, so the compiler gets no choice of what to fuse. */
    KRILL_BODY term term_of(const scatter_job &job, scalar value, int64_t column) {
        const krill_number a = widen(job.conjugate ? conjugate(value) : value);
        const krill_number x = widen(static_cast<const scalar *>(job.x)[column]);
        if constexpr (IS_COMPLEX)
            return {{fma(a.re, x.re, -(a.im * x.im)), fma(a.re, x.im, a.im * x.re)}};
        else
            return {{a.re * x.re}};
    }

    template <auto pass>
    KRILL_BODY void scatter_entry_at(const scatter_job *job, int64_t column, int64_t k) {
        const term own = term_of(*job, static_cast<const scalar *>(job->values)[k], column);
        for (int32_t p = 0; p < PARTS; p++)
            pass(job->sums, index_at(job->pattern.columns, k) * PARTS + p, own.part[p]);
    }

    /* Some consecutive entries: how many runs end among them, and the sum of the terms after that.
     */
    struct stretch {
        int32_t ends;
        term open;
    };

    KRILL_BODY stretch join(const stretch &first, stretch second) {
        for (int32_t p = 0; p < PARTS; p++)
            if (second.ends == 0) second.open.part[p] += first.open.part[p];
        second.ends += first.ends;
        return second;
    }

    /* Joins the stretches of the block's earlier threads. It holds a barrier. */
    KRILL_BODY stretch join_earlier(stretch own) {
        __shared__ stretch of_group[BLOCK / GROUP];
        const int32_t lane = thread_in_block() % GROUP;
        stretch before = {};
        for (int32_t distance = 1; distance < GROUP; distance *= 2) {
            const stretch other = from_lane(own, distance);
            const bool is_later = (lane & distance) != 0;
            if (is_later) before = join(other, before);
            own = is_later ? join(other, own) : join(own, other);
        }
        if (lane == 0) of_group[thread_in_block() / GROUP] = own;
        __syncthreads();
        for (int32_t group = thread_in_block() / GROUP; group-- > 0;)
            before = join(of_group[group], before);
        return before;
    }

    /* An odd number keeps the threads' stretches in different banks of shared memory. */
    static constexpr int32_t PER_THREAD = IS_COMPLEX ? 3 : 7, TILE = PER_THREAD * BLOCK;

    /* With coalesced loads. Past the entries the row is -1. */
    template <class Index>
    KRILL_BODY void stage_tile(const scatter_job &job, int64_t first, Index *rows, term *terms) {
        const auto count = static_cast<int32_t>(smaller(job.pattern.entries - first, TILE));
        const auto fetch = [](krill_indices from, int64_t k) {
            from.wide = from.wide && sizeof(Index) == sizeof(int64_t);
            return static_cast<Index>(index_once(from, k));
        };
        Index row[PER_THREAD], column[PER_THREAD];
        scalar value[PER_THREAD];
        for (int32_t u = 0; u < PER_THREAD; u++) {
            const int32_t own = u * BLOCK + thread_in_block();
            const int64_t k = first + (own < count ? own : 0);
            row[u] = fetch(job.pattern.columns, k);
            column[u] = fetch(job.column_of, k);
            value[u] = load_once(static_cast<const scalar *>(job.values) + k);
        }
        __syncthreads(); /* the last tile is listed */
        for (int32_t u = 0; u < PER_THREAD; u++) {
            const int32_t own = u * BLOCK + thread_in_block();
            rows[own] = own < count ? row[u] : -1;
            terms[own] = term_of(job, value[u], column[u]);
        }
        if (thread_in_block() == 0) rows[TILE] = -1;
        __syncthreads();
    }

    /* Goes on through this thread's entries, with end(run, row, sum) for each run that ends. */
    template <class Index, class End>
    KRILL_BODY stretch walk_own(stretch so_far, const Index *rows, const term *terms, End end) {
        for (int32_t u = 0; u < PER_THREAD; u++) {
            const int32_t k = thread_in_block() * PER_THREAD + u;
            so_far = join(so_far, {0, terms[k]});
            if (rows[k] == rows[k + 1]) continue;
            end(so_far.ends, rows[k], so_far.open);
            so_far = {so_far.ends + 1, {}};
        }
        return so_far;
    }

    template <class Index>
    KRILL_BODY void list_runs_of_tile(const scatter_job &job, int64_t first) {
        __shared__ Index rows[TILE + 1];
        __shared__ term terms[TILE];
        __shared__ int64_t first_place;
        stage_tile(job, first, rows, terms);
        const stretch own = walk_own({}, rows, terms, [](int32_t, Index, term) {});
        const stretch before = join_earlier(own);
        if (thread_in_block() == BLOCK - 1)
            first_place = static_cast<int64_t>(
                atomicAdd(job.runs.count, static_cast<unsigned long long>(before.ends) + own.ends));
        __syncthreads();
        walk_own(before, rows, terms, [&](int32_t run, Index row, term sum) {
            set_index(job.runs.rows, first_place + run, row);
            for (int32_t p = 0; p < PARTS; p++) {
                job.runs.sums[(first_place + run) * PARTS + p] = sum.part[p];
                show_term(job.sums, int64_t{row} * PARTS + p, sum.part[p]);
            }
        });
    }

    KRILL_BODY void finish_row_at(const scatter_job *job, int64_t row) {
        const krill_number sum = number(from_fixed(job->sums, row * PARTS),
                                        IS_COMPLEX ? from_fixed(job->sums, row * PARTS + 1) : 0);
        scalar *y = static_cast<scalar *>(job->y) + row;
        *y = plain_axpby(value_of(job->alpha), narrow(sum), value_of(job->beta), y);
    }
};

template <class scalar, class Index>
__global__ void KRILL_RESIDENT_BOUNDS(BLOCK, 5) list_runs_kernel(scatter_job job) {
    using bodies = scatter_bodies<scalar>;
    for (int64_t tile = blockIdx.x; tile * bodies::TILE < job.pattern.entries; tile += gridDim.x)
        bodies::template list_runs_of_tile<Index>(job, tile * bodies::TILE);
}

/* The last runs are still in the cache, and the first sums will be when they are finished. */
template <int32_t PARTS>
__global__ void __launch_bounds__(LARGE_BLOCK) add_runs_kernel(run_list runs, fixed_sums sums) {
    await_earlier_kernels();
    const auto count = static_cast<int64_t>(*runs.count) * PARTS;
    for (int64_t i = count - 1 - thread_in_grid(); i >= 0; i -= threads_in_grid())
        add_term(sums, index_at(runs.rows, i / PARTS) * PARTS + i % PARTS, runs.sums[i]);
}

/* The scratch holds the sums and the count of runs, which start as zeros, and then the runs. */
template <class scalar>
size_t zeroed_bytes(int64_t rows) {
    return static_cast<size_t>(rows) * scatter_bodies<scalar>::PARTS * SUM_BYTES + sizeof(int64_t);
}

template <class scalar>
size_t scratch_bytes(const krill_scattermv_args *args) {
    const int64_t most_runs = args->pattern.row_start.data ? 0 : args->pattern.entries;
    return zeroed_bytes<scalar>(args->pattern.cols) +
           static_cast<size_t>(most_runs) *
               (scatter_bodies<scalar>::PARTS * sizeof(double) +
                (args->pattern.columns.wide ? sizeof(int64_t) : sizeof(int32_t)));
}

template <class scalar>
void scatter_coordinates(krill_backend *backend, scatter_job job) {
    using bodies = scatter_bodies<scalar>;
    const int64_t entries = job.pattern.entries;
    auto *sums = reinterpret_cast<double *>(static_cast<char *>(job.scratch) +
                                            zeroed_bytes<scalar>(job.pattern.cols));
    job.runs = {reinterpret_cast<unsigned long long *>(sums) - 1,
                sums,
                {sums + entries * bodies::PARTS, job.pattern.columns.wide, 0}};
    launch(backend,
           job.pattern.columns.wide || job.column_of.wide ? list_runs_kernel<scalar, int64_t>
                                                          : list_runs_kernel<scalar, int32_t>,
           grid_over(entries, bodies::TILE), job);
    const auto add_runs = add_runs_kernel<bodies::PARTS>;
    launch(backend, add_runs, early(resident_grid(backend, add_runs, entries)), job.runs, job.sums);
}

template <class scalar>
void scattermv(krill_backend *backend, int64_t rows, const krill_scattermv_args *args) {
    using bodies = scatter_bodies<scalar>;
    const int64_t count = rows * bodies::PARTS, entries = args->pattern.entries;
    auto *low = static_cast<unsigned long long *>(args->scratch);
    auto *carries = reinterpret_cast<int32_t *>(low + count);
    const scatter_job job = {*args, {low, carries, carries + count}, {}};
    backend->runtime.zero(backend, args->scratch, zeroed_bytes<scalar>(rows));
    if (args->pattern.row_start.data) {
        each_entry<bodies::template scatter_entry_at<show_term_if_larger>>(backend, entries, &job);
        each_entry<bodies::template scatter_entry_at<add_term>>(backend, entries, &job);
    } else {
        scatter_coordinates<scalar>(backend, job);
    }
    each<bodies::finish_row_at>(backend, rows, &job);
}

} // namespace

void fill_tables(krill_scattermv_kernels *tables) {
    for_each_type(tables, [](auto value, auto &table) {
        table = {scratch_bytes<decltype(value)>, scattermv<decltype(value)>};
    });
}

} // namespace krill
