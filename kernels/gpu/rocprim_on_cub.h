/* The rocPRIM calls that these kernels use, in CUB's terms. */
#ifndef KRILL_KERNELS_GPU_ROCPRIM_ON_CUB_H
#define KRILL_KERNELS_GPU_ROCPRIM_ON_CUB_H

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

namespace rocprim {

template <class T>
struct plus {
    __host__ __device__ T operator()(T a, T b) const {
        return a + b;
    }
};

template <class T>
struct double_buffer : cub::DoubleBuffer<T> {
    using cub::DoubleBuffer<T>::DoubleBuffer;
    T *current() {
        return this->Current();
    }
};

template <class T>
cudaError_t inclusive_scan(void *scratch, size_t &bytes, const T *from, T *to, size_t count,
                           plus<T> add, cudaStream_t stream) {
    return cub::DeviceScan::InclusiveScan(scratch, bytes, from, to, add, count, stream);
}

template <class T>
cudaError_t exclusive_scan(void *scratch, size_t &bytes, const T *from, T *to, T first,
                           size_t count, plus<T> add, cudaStream_t stream) {
    return cub::DeviceScan::ExclusiveScan(scratch, bytes, from, to, add, first, count, stream);
}

template <class Key, class Value>
cudaError_t radix_sort_pairs(void *scratch, size_t &bytes, double_buffer<Key> &keys,
                             double_buffer<Value> &values, size_t count, unsigned begin_bit,
                             unsigned end_bit, cudaStream_t stream) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, values, count,
                                           static_cast<int>(begin_bit), static_cast<int>(end_bit),
                                           stream);
}

} // namespace rocprim

#endif
