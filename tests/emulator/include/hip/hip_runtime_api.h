// Stand-in for the host side of HIP, as ROCm 6 has it. Only what Krill and its tests call is here.
#ifndef KRILL_EMULATOR_HIP_RUNTIME_API_H
#define KRILL_EMULATOR_HIP_RUNTIME_API_H

#include <cstddef>

#define HIP_VERSION_MAJOR 6

enum [[nodiscard]] hipError_t{hipSuccess = 0,
                              hipErrorInvalidValue = 1,
                              hipErrorOutOfMemory = 2,
                              hipErrorInsufficientDriver = 35,
                              hipErrorInvalidDeviceFunction = 98,
                              hipErrorNoDevice = 100,
                              hipErrorInvalidDevice = 101,
                              hipErrorInvalidImage = 200,
                              hipErrorNoBinaryForGpu = 209,
                              hipErrorInvalidKernelFile = 218,
                              hipErrorSharedObjectInitFailed = 303,
                              hipErrorNotReady = 600};
enum hipDeviceAttribute_t {
    hipDeviceAttributeIntegrated,
    hipDeviceAttributeL2CacheSize,
    hipDeviceAttributeMultiprocessorCount,
    hipDeviceAttributePageableMemoryAccess,
    hipDeviceAttributePageableMemoryAccessUsesHostPageTables,
    hipDeviceAttributePciBusId,
    hipDeviceAttributePciDeviceId,
    hipDeviceAttributePciDomainID,
    hipDeviceAttributeWarpSize
};
enum hipMemcpyKind { hipMemcpyDefault = 4 };
enum hipMemoryType {
    hipMemoryTypeUnregistered,
    hipMemoryTypeHost,
    hipMemoryTypeDevice,
    hipMemoryTypeManaged
};
enum hipStreamCaptureMode {
    hipStreamCaptureModeGlobal,
    hipStreamCaptureModeThreadLocal,
    hipStreamCaptureModeRelaxed
};
enum hipStreamCaptureStatus { hipStreamCaptureStatusNone, hipStreamCaptureStatusActive };

constexpr unsigned hipStreamDefault = 0, hipStreamNonBlocking = 1;
constexpr unsigned hipEventDisableTiming = 2;
constexpr unsigned hipHostMallocMapped = 2, hipHostMallocCoherent = 0x40000000;

using hipDeviceptr_t = void *;
using hipStream_t = struct ihipStream_t *;
using hipEvent_t = struct ihipEvent_t *;
using hipGraph_t = struct ihipGraph *;
using hipGraphExec_t = struct hipGraphExec *;
using hipGraphNode_t = struct hipGraphNode *;

struct hipPointerAttribute_t {
    hipMemoryType type;
    int device;
    int isManaged;
};

struct hipDeviceProp_t {
    char name[256];
    size_t totalGlobalMem;
    char gcnArchName[256];
};

struct hipFuncAttributes {
    int maxThreadsPerBlock;
};

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

hipError_t hipGetLastError();
hipError_t hipPeekAtLastError();
const char *hipGetErrorString(hipError_t error);

hipError_t hipDriverGetVersion(int *version);
hipError_t hipGetDeviceCount(int *count);
hipError_t hipGetDevice(int *device);
hipError_t hipSetDevice(int device);
hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device);
hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device);
hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, const void *kernel);

template <typename Kernel>
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, Kernel /*kernel*/,
                                                        int /*block_size*/, size_t /*shared*/) {
    *blocks = 1;
    return hipSuccess;
}

hipError_t hipMalloc(void **pointer, size_t bytes);
hipError_t hipMallocManaged(void **pointer, size_t bytes);
hipError_t hipFree(void *pointer);
hipError_t hipHostMalloc(void **pointer, size_t bytes, unsigned flags);
hipError_t hipHostFree(void *pointer);
hipError_t hipHostGetDevicePointer(void **device_pointer, void *host_pointer, unsigned flags);
hipError_t hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *pointer);
hipError_t hipMemGetAddressRange(hipDeviceptr_t *first, size_t *bytes, hipDeviceptr_t pointer);
hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes, hipMemcpyKind kind,
                          hipStream_t stream);
hipError_t hipMemsetAsync(void *to, int value, size_t bytes, hipStream_t stream);

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags);
hipError_t hipStreamDestroy(hipStream_t stream);
hipError_t hipStreamSynchronize(hipStream_t stream);

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags);
hipError_t hipEventDestroy(hipEvent_t event);
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream);
hipError_t hipEventQuery(hipEvent_t event);
hipError_t hipEventSynchronize(hipEvent_t event);
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags);

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode);
hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph);
hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *status);
hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode);
hipError_t hipGraphDestroy(hipGraph_t graph);
hipError_t hipGraphInstantiate(hipGraphExec_t *executable, hipGraph_t graph,
                               hipGraphNode_t *failed_node, char *log, size_t log_size);
hipError_t hipGraphExecDestroy(hipGraphExec_t executable);
hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream);

#endif
