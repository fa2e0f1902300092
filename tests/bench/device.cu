#include "tests/bench/device.cuh"

// Without a workspace of its own, cuBLAS would record an allocation with every dot product.
constexpr int64_t blas_workspace_bytes = 32 << 20;

Device::Device()
    : stream_(own<cudaStream_t>(cudaStreamCreate, cudaStreamDestroy)),
      blas_workspace_(blas_workspace_bytes),
      blas_(own<cublasHandle_t>(cublasCreate, cublasDestroy)),
      sparse_(own<cusparseHandle_t>(cusparseCreate, cusparseDestroy)) {
    check(cusparseSetStream(sparse(), stream()));
    check(cublasSetStream(blas(), stream())); // This resets the workspace, so it comes first.
    check(cublasSetWorkspace(blas(), blas_workspace_.data(), blas_workspace_.bytes()));
    check(cublasSetPointerMode(blas(), CUBLAS_POINTER_MODE_DEVICE));
}

Owned<cudaGraphExec_t> Device::record(const std::function<void()> &work) const {
    check(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeRelaxed));
    work();
    cudaGraph_t captured = nullptr;
    check(cudaStreamEndCapture(stream(), &captured));
    const Owned<cudaGraph_t> graph(captured, cudaGraphDestroy);
    return own<cudaGraphExec_t>(cudaGraphInstantiateWithFlags, cudaGraphExecDestroy, captured, 0);
}

std::string device_name() {
    int device = 0;
    cudaDeviceProp properties;
    check(cudaGetDevice(&device));
    check(cudaGetDeviceProperties(&properties, device));
    return properties.name;
}

int64_t free_device_bytes() {
    size_t available = 0, total = 0;
    check(cudaDeviceSynchronize());
    check(cudaMemGetInfo(&available, &total));
    return static_cast<int64_t>(available);
}
