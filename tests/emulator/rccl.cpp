// Stands in for RCCL in the suite across ranks. Its operations are queued as kernels are, and MPI
// carries them. The linker sends the library's dlopen and dlsym here.
#include "tests/emulator/streams.h"

#define OMPI_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#include <mpi.h>

#include <cstring>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

// A test sets this to break the network after so many more operations. Negative for never.
extern "C" {
long emulated_rccl_operations_left = -1;
}

namespace {

using namespace emulator;

enum { success, system_error = 2, invalid_usage = 5 };

struct Id {
    char bytes[128];
};

// None is ever freed, so that no late message can meet a later one.
struct Communicator {
    MPI_Comm ranks = MPI_COMM_NULL;
    int size = 0;
    bool is_aborted = false, is_broken = false;
};
std::deque<Communicator> communicators;

struct Transfer {
    int peer;
    const void *from; // Null for a receive.
    void *to;
    size_t bytes;
};

struct Operation {
    Communicator *communicator = nullptr;
    hipStream_t stream = nullptr;
    std::vector<Transfer> transfers;
};
Operation group;
bool is_in_group = false;

// Of the operation at the head of the queue. Those of aborted ones are kept for MPI's sake.
struct Flight {
    std::vector<std::vector<char>> buffers;
    std::vector<MPI_Request> requests;
};
std::unique_ptr<Flight> flight;
std::vector<std::unique_ptr<Flight>> abandoned;

void take_off(const Operation &operation) {
    flight = std::make_unique<Flight>();
    for (const Transfer &transfer : operation.transfers) {
        const void *place = transfer.from ? transfer.from : transfer.to;
        if (region_at(place).space != Space::device) fail("RCCL is given memory of the host's");
        char *buffer = flight->buffers.emplace_back(transfer.bytes).data();
        MPI_Request *request = &flight->requests.emplace_back();
        const int count = static_cast<int>(transfer.bytes);
        MPI_Comm ranks = operation.communicator->ranks;
        if (transfer.from) {
            copy_unchecked(buffer, transfer.from, transfer.bytes);
            PMPI_Isend(buffer, count, MPI_BYTE, transfer.peer, 0, ranks, request);
        } else {
            PMPI_Irecv(buffer, count, MPI_BYTE, transfer.peer, 0, ranks, request);
        }
    }
}

// Returns whether it has ended.
bool advance(const Operation &operation) {
    Communicator &communicator = *operation.communicator;
    if (communicator.is_aborted) {
        for (size_t t = 0; flight && t < operation.transfers.size(); t++) {
            if (!operation.transfers[t].from) MPI_Cancel(&flight->requests[t]);
            MPI_Request_free(&flight->requests[t]);
        }
        if (flight) abandoned.push_back(std::move(flight));
        return true;
    }
    if (!flight && !communicator.is_broken && emulated_rccl_operations_left >= 0)
        communicator.is_broken = emulated_rccl_operations_left-- == 0;
    if (communicator.is_broken) return false;
    if (!flight) take_off(operation);
    int has_landed = 0;
    std::vector<MPI_Status> statuses(operation.transfers.size());
    MPI_Testall(static_cast<int>(statuses.size()), flight->requests.data(), &has_landed,
                statuses.data());
    for (size_t t = 0; has_landed && t < statuses.size(); t++) {
        const Transfer &transfer = operation.transfers[t];
        if (transfer.from) continue;
        int bytes = 0;
        MPI_Get_count(&statuses[t], MPI_BYTE, &bytes);
        if (static_cast<size_t>(bytes) != transfer.bytes)
            fail("a send and its receive differ in size");
        copy_unchecked(transfer.to, flight->buffers[t].data(), transfer.bytes);
    }
    if (has_landed) flight.reset();
    return has_landed;
}

void queue(const Operation &operation) {
    const Lock lock(device_mutex);
    if (operation.communicator->is_aborted) fail("use of a communicator that was aborted");
    submit(operation.stream, [operation] { is_unfinished = !advance(operation); });
}

const char *error_string(int result) {
    return result == system_error ? "the emulated network is broken" : "invalid usage";
}

int unique_id(Id *id) {
    for (size_t k = 0; k < sizeof id->bytes; k++) id->bytes[k] = static_cast<char>(255 - k);
    return success;
}

int init_rank(Communicator **made, int size, Id id, int /*rank*/) {
    Id wanted;
    unique_id(&wanted);
    if (std::memcmp(&id, &wanted, sizeof id) != 0) return invalid_usage;
    *made = &communicators.emplace_back();
    (*made)->size = size;
    return MPI_Comm_dup(size == 1 ? MPI_COMM_SELF : MPI_COMM_WORLD, &(*made)->ranks);
}

int abort_all(Communicator *communicator) {
    communicator->is_aborted = true;
    const Lock lock(device_mutex);
    finish_all_streams();
    return success;
}

int async_error(Communicator *communicator, int *result) {
    *result = communicator->is_broken ? system_error : success;
    return success;
}

int group_start() {
    group = {};
    is_in_group = true;
    return success;
}

int group_end() {
    is_in_group = false;
    if (!group.transfers.empty()) queue(group);
    return success;
}

int add(Transfer transfer, int type, Communicator *communicator, hipStream_t stream) {
    if (!is_in_group || type != 0) return invalid_usage;
    group.communicator = communicator;
    group.stream = stream;
    group.transfers.push_back(transfer);
    return success;
}

int send(const void *from, size_t count, int type, int to, Communicator *communicator,
         hipStream_t stream) {
    return add({to, from, nullptr, count}, type, communicator, stream);
}

int receive(void *to, size_t count, int type, int from, Communicator *communicator,
            hipStream_t stream) {
    return add({from, nullptr, to, count}, type, communicator, stream);
}

int all_gather(const void *own, void *all, size_t count, int type, Communicator *communicator,
               hipStream_t stream) {
    group_start();
    int result = success;
    for (int r = 0; r < communicator->size; r++) {
        result |= send(own, count, type, r, communicator, stream);
        result |=
            receive(static_cast<char *>(all) + r * count, count, type, r, communicator, stream);
    }
    return group_end() | result;
}

template <class Function>
void *address_of(Function *function) {
    return reinterpret_cast<void *>(function);
}

std::map<std::string, void *> calls = {{"ncclGetErrorString", address_of(error_string)},
                                       {"ncclGetUniqueId", address_of(unique_id)},
                                       {"ncclCommInitRank", address_of(init_rank)},
                                       {"ncclCommAbort", address_of(abort_all)},
                                       {"ncclCommGetAsyncError", address_of(async_error)},
                                       {"ncclGroupStart", address_of(group_start)},
                                       {"ncclGroupEnd", address_of(group_end)},
                                       {"ncclSend", address_of(send)},
                                       {"ncclRecv", address_of(receive)},
                                       {"ncclAllGather", address_of(all_gather)}};

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names.
extern "C" {
void *__real_dlopen(const char *name, int flags);
void *__real_dlsym(void *library, const char *name);

void *__wrap_dlopen(const char *name, int flags) {
    return name && std::strcmp(name, "librccl.so.1") == 0 ? &calls : __real_dlopen(name, flags);
}

void *__wrap_dlsym(void *library, const char *name) {
    return library == &calls ? calls.at(name) : __real_dlsym(library, name);
}
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
