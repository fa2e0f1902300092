/* Stands in for stream.hip in a build with no GPU compiler. No stream opens, so none is used. */
#include "tests/support/stream.h"

bool stream_open(caller_stream *stream) {
    (void)stream;
    return false;
}

void stream_close(caller_stream *stream) {
    (void)stream;
}

void stream_hold(caller_stream *stream, int64_t limit) {
    (void)stream;
    (void)limit;
}

bool stream_release(caller_stream *stream) {
    (void)stream;
    return false;
}

void stream_copy(caller_stream *stream, void *to, const void *from, size_t bytes) {
    (void)stream;
    (void)to;
    (void)from;
    (void)bytes;
}
