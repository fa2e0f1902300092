/* Floating-point atomics would not repeat, so the sums are in fixed point. A first pass finds the
 * exponent of each sum's largest term, which sets that sum's unit, and a second adds the terms. The
 * real and imaginary parts are sums of their own. */
#include "kernels/runtime/gpu/loops.h"
#include "kernels/runtime/gpu/scalar.h"
#include "kernels/sparse/spmv/scattermv.h"

namespace krill {
namespace {

/* The unit is the last place of the largest term, and GUARD_BITS less. */
constexpr int32_t FRACTION_BITS = 52, GUARD_BITS = 3, BIAS = 1023, NOT_FINITE = 2047;

/* A sum is low + 2^64 carries. If one of its terms is not finite, it only counts those. */
struct fixed_sums {
    unsigned long long *low;
    int32_t *carries, *exponent;
};
constexpr size_t SUM_BYTES = sizeof(int64_t) + 2 * sizeof(int32_t);
constexpr int64_t PLUS_INFINITY = 1, MINUS_INFINITY = int64_t{1} << 32;

KRILL_BODY uint64_t bits_of(double value) {
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* With its bias. A subnormal number has the places of the least normal one. */
KRILL_BODY int32_t exponent_of(double term) {
    const auto exponent = static_cast<int32_t>(bits_of(term) >> FRACTION_BITS) & NOT_FINITE;
    return exponent > 0 ? exponent : 1;
}

KRILL_BODY int64_t to_fixed(double term, int32_t largest) {
    const int32_t exponent = exponent_of(term);
    if (largest == NOT_FINITE)
        return exponent < NOT_FINITE
                   ? 0
                   : (term < 0 ? 0 : PLUS_INFINITY) + (term > 0 ? 0 : MINUS_INFINITY);
    const uint64_t digits =
        (bits_of(term) & INT64_MAX) - (static_cast<uint64_t>(exponent - 1) << FRACTION_BITS);
    const int32_t shift = largest - exponent < 63 ? largest - exponent : 63;
    const auto size = static_cast<int64_t>(((digits << (GUARD_BITS + 1) >> shift) + 1) >> 1);
    return term < 0 ? -size : size;
}

KRILL_BODY double from_fixed(const fixed_sums &sums, int64_t s) {
    const auto low = static_cast<int64_t>(sums.low[s]);
    if (sums.exponent[s] == NOT_FINITE)
        return (low % MINUS_INFINITY != 0 ? HUGE_VAL : 0) - (low >= MINUS_INFINITY ? HUGE_VAL : 0);
    return ldexp(0x1p64 * sums.carries[s] + static_cast<double>(low),
                 sums.exponent[s] - (BIAS + FRACTION_BITS + GUARD_BITS));
}

/* The two passes. Each turns terms into shares, which it may join before it gives them to a sum. */
struct find_units {
    using share = int32_t;

    KRILL_BODY share share_of(const fixed_sums & /*sums*/, int64_t /*s*/, double term) {
        return exponent_of(term);
    }

    KRILL_BODY share join(share a, share b) {
        return a > b ? a : b;
    }

    /* An exponent only rises, so an old one does no harm. */
    KRILL_BODY void give(const fixed_sums &sums, int64_t s, share exponent) {
        if (exponent > sums.exponent[s]) atomicMax(&sums.exponent[s], exponent);
    }
};

struct add_in_units {
    using share = int64_t;

    KRILL_BODY share share_of(const fixed_sums &sums, int64_t s, double term) {
        return to_fixed(term, sums.exponent[s]);
    }

    KRILL_BODY share join(share a, share b) {
        return a + b;
    }

    KRILL_BODY void give(const fixed_sums &sums, int64_t s, share units) {
        const auto more = static_cast<unsigned long long>(units);
        const unsigned long long before = atomicAdd(&sums.low[s], more), after = before + more;
        if (static_cast<int64_t>((before ^ after) & (more ^ after)) < 0)
            atomicAdd(&sums.carries[s], units < 0 ? -1 : 1);
    }
};

struct scatter_job : krill_scattermv_args {
    fixed_sums sums;
};

/* Neighbouring coordinates often have the same row, so a thread takes a run of them. */
constexpr int32_t RUN = 4;

template <class scalar>
struct scatter_bodies {
#include "kernels/runtime/scalar.inc"

    static constexpr int32_t PARTS = IS_COMPLEX ? 2 : 1;

    /* Both passes must round it alike, so the compiler gets no choice of what to fuse. */
    KRILL_BODY krill_number term_at(const scatter_job *job, int64_t k, int64_t column) {
        const scalar value = static_cast<const scalar *>(job->values)[k];
        const krill_number a = widen(job->conjugate ? conjugate(value) : value);
        const krill_number x = widen(static_cast<const scalar *>(job->x)[column]);
        if (!IS_COMPLEX) return number(a.re * x.re, 0);
        return number(fma(a.re, x.re, -(a.im * x.im)), fma(a.re, x.im, a.im * x.re));
    }

    template <class Pass>
    KRILL_BODY void scatter_entry_at(const scatter_job *job, int64_t column, int64_t k) {
        const krill_number term = term_at(job, k, column);
        for (int32_t part = 0; part < PARTS; part++) {
            const int64_t s = index_at(job->pattern.columns, k) * PARTS + part;
            Pass::give(job->sums, s, Pass::share_of(job->sums, s, part ? term.im : term.re));
        }
    }

    template <class Pass>
    KRILL_BODY void scatter_run_at(const scatter_job *job, int64_t run) {
        const int64_t count = job->pattern.entries - run * RUN;
        int64_t row[RUN];
        typename Pass::share shares[RUN][PARTS];
        for (int32_t u = 0; u < RUN; u++) {
            const int64_t k = run * RUN + smaller(u, count - 1);
            const krill_number term = term_at(job, k, index_at(job->column_of, k));
            row[u] = index_at(job->pattern.columns, k);
            for (int32_t part = 0; part < PARTS; part++)
                shares[u][part] = Pass::share_of(job->sums, row[u] * PARTS + part,
                                                 u >= count ? 0
                                                 : part     ? term.im
                                                            : term.re);
        }
        for (int32_t u = 0; u < RUN; u++)
            for (int32_t part = 0; part < PARTS; part++) {
                const int32_t next = u + 1 < RUN ? u + 1 : u;
                if (next > u && row[next] == row[u])
                    shares[next][part] = Pass::join(shares[next][part], shares[u][part]);
                else
                    Pass::give(job->sums, row[u] * PARTS + part, shares[u][part]);
            }
    }

    KRILL_BODY void finish_row_at(const scatter_job *job, int64_t row) {
        const krill_number sum = number(from_fixed(job->sums, row * PARTS),
                                        IS_COMPLEX ? from_fixed(job->sums, row * PARTS + 1) : 0);
        scalar *y = static_cast<scalar *>(job->y) + row;
        *y = plain_axpby(value_of(job->alpha), narrow(sum), value_of(job->beta), y);
    }
};

template <class scalar>
size_t scratch_bytes(int64_t rows, int64_t /*entries*/) {
    return static_cast<size_t>(rows) * scatter_bodies<scalar>::PARTS * SUM_BYTES;
}

template <class Bodies, class Pass>
void run_pass(krill_backend *backend, const scatter_job &job) {
    const int64_t entries = job.pattern.entries;
    if (job.pattern.row_start.data)
        each_entry<Bodies::template scatter_entry_at<Pass>>(backend, entries, &job);
    else
        each<Bodies::template scatter_run_at<Pass>>(backend, divide_up(entries, RUN), &job);
}

template <class scalar>
void scattermv(krill_backend *backend, int64_t rows, const krill_scattermv_args *args) {
    using bodies = scatter_bodies<scalar>;
    const int64_t count = rows * bodies::PARTS;
    auto *low = static_cast<unsigned long long *>(args->scratch);
    auto *carries = reinterpret_cast<int32_t *>(low + count);
    const scatter_job job = {*args, {low, carries, carries + count}};
    backend->runtime.zero(backend, args->scratch, scratch_bytes<scalar>(rows, 0));
    run_pass<bodies, find_units>(backend, job);
    run_pass<bodies, add_in_units>(backend, job);
    each<bodies::finish_row_at>(backend, rows, &job);
}

} // namespace

void fill_tables(krill_scattermv_kernels *tables) {
    for_each_type(tables, [](auto value, auto &table) {
        table = {scratch_bytes<decltype(value)>, scattermv<decltype(value)>};
    });
}

} // namespace krill
