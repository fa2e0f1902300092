/* What the library and the direct solver's program say to each other, over a socket.
 *
 * The library sends a header, the 64-bit row starts and the 32-bit columns, both from 0. Rows are
 * sorted, and columns from `rows` up are to be ignored. Then come requests, each with its numbers.
 * Each gets a reply, and after that of a solve that succeeded, the solutions. */
#ifndef KRILL_SOLVERS_PRECOND_DIRECT_PROTOCOL_H
#define KRILL_SOLVERS_PRECOND_DIRECT_PROTOCOL_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/socket.h>

/* The program's only argument. With any other it exits with the status below. */
#define KRILL_DIRECT_GREETING "serve-" PACKAGE_VERSION "-1"
enum { KRILL_DIRECT_WRONG_GREETING = 64, KRILL_DIRECT_OUT_OF_MEMORY = 65 };

/* This follows the names of the option `ordering`. */
enum { KRILL_ORDER_BY_WORK, KRILL_ORDER_BY_AMF, KRILL_ORDER_BY_DISSECTION };

typedef struct krill_direct_header {
    int64_t rows, entries;
    int32_t is_single, ordering;
    double most_bytes; /* that the factorization may take */
} krill_direct_header;

typedef struct krill_direct_request {
    int32_t vectors; /* that follow, to be solved for; if 0, values follow, to be factored */
    int32_t is_hermitian, may_be_definite;
} krill_direct_request;

typedef enum krill_direct_form { KRILL_CHOLESKY, KRILL_LDLT, KRILL_LU } krill_direct_form;

typedef enum krill_direct_end {
    KRILL_DIRECT_DONE,
    KRILL_DIRECT_PAST_LIMIT,
    KRILL_DIRECT_NO_MEMORY,
    KRILL_DIRECT_FAILED
} krill_direct_end;

/* It has no padding. */
typedef struct krill_direct_reply {
    int32_t end;      /* a krill_direct_end */
    int32_t codes[2]; /* MUMPS's, of a failure */
    int32_t form, ordering;
    int32_t analyses; /* so far */
    int64_t null_pivots;
    double factor_entries, bytes;
} krill_direct_reply;

/* Each returns false if the other end has gone. */
static inline bool krill_send_all(int socket, const void *data, size_t bytes) {
    for (const char *at = data; bytes > 0;) {
        const ssize_t sent = send(socket, at, bytes, MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR) continue;
        if (sent < 0) return false;
        at += sent;
        bytes -= (size_t)sent;
    }
    return true;
}

static inline bool krill_receive_all(int socket, void *data, size_t bytes) {
    for (char *at = data; bytes > 0;) {
        const ssize_t received = recv(socket, at, bytes, MSG_WAITALL);
        if (received < 0 && errno == EINTR) continue;
        if (received <= 0) return false;
        at += received;
        bytes -= (size_t)received;
    }
    return true;
}

#endif
