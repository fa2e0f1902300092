// The times of cuSPARSE's generic products, with their preprocessing outside the timing.
#ifndef KRILL_BENCH_GENERIC_CUH
#define KRILL_BENCH_GENERIC_CUH

#include "tests/bench/kernels.cuh"

// Times a product through call(function, its last argument).
template <class Call, class Size, class Step>
double generic_seconds(const Bench &bench, int calls, Call call, Size buffer_size, Step preprocess,
                       Step multiply) {
    size_t bytes = 0;
    check(call(buffer_size, &bytes));
    const DeviceArray<char> buffer(static_cast<int64_t>(bytes));
    check(call(preprocess, buffer.data()));
    return kernel_seconds(bench, calls, [&] { check(call(multiply, buffer.data())); });
}

template <class T>
constexpr cudaDataType vendor_type = std::is_same_v<T, float>                 ? CUDA_R_32F
                                     : std::is_same_v<T, double>              ? CUDA_R_64F
                                     : std::is_same_v<T, std::complex<float>> ? CUDA_C_32F
                                                                              : CUDA_C_64F;

// y = op(A) x, for a square matrix.
template <class T>
double vendor_mv_seconds(const Bench &bench, int calls, cusparseOperation_t operation,
                         cusparseSpMatDescr_t matrix, cusparseSpMVAlg_t algorithm, int64_t rows,
                         T *x, T *y) {
    const T alpha = 1, beta = 0;
    const auto dense = [&](T *values) {
        return own<cusparseDnVecDescr_t>(cusparseCreateDnVec, cusparseDestroyDnVec, rows, values,
                                         vendor_type<T>);
    };
    const auto from = dense(x), to = dense(y);
    const auto call = [&](auto function, auto last) {
        return function(bench.device.sparse(), operation, &alpha, matrix, from.get(), &beta,
                        to.get(), vendor_type<T>, algorithm, last);
    };
    const bool has_preprocessing = algorithm != CUSPARSE_SPMV_SELL_ALG1;
    return generic_seconds(bench, calls, call, cusparseSpMV_bufferSize,
                           has_preprocessing ? cusparseSpMV_preprocess : cusparseSpMV,
                           cusparseSpMV);
}

#endif
