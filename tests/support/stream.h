/* A non-blocking GPU stream such as a caller would own, and work that keeps it busy. A failure of
 * the runtime ends the program. */
#ifndef KRILL_TESTS_SOLVER_STREAM_H
#define KRILL_TESTS_SOLVER_STREAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct caller_stream {
    void *handle;
    struct gate *gate; /* in host memory that kernels can reach */
} caller_stream;

/* Returns false in a build with no GPU compiler. Otherwise there must be a GPU. */
bool stream_open(caller_stream *stream);
void stream_close(caller_stream *stream);

/* Queues a kernel that spins until stream_release, or until it has looked `limit` times. */
void stream_hold(caller_stream *stream, int64_t limit);

/* Waits for the stream. Returns whether the kernel of stream_hold was still there to release. */
bool stream_release(caller_stream *stream);

/* Queues a kernel that copies device memory. */
void stream_copy(caller_stream *stream, void *to, const void *from, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
