/* The program in which the library's direct solver runs. Its standard input is a socket, on which
 * it speaks solvers/precond/direct/protocol.h. */
#include "direct/factorization.h"

#include <dirent.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* They would keep the caller's pipes and devices open. */
static void close_inherited_files(void) {
    DIR *folder = opendir("/proc/self/fd");
    if (!folder) return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const long file = strtol(entry->d_name, NULL, 10);
        if (file > STDERR_FILENO && file != dirfd(folder)) (void)close((int)file);
    }
    (void)closedir(folder);
}

/* If the machine runs out of memory, the kernel should kill this process and not the caller. */
static void volunteer_to_be_killed(void) {
    FILE *score = fopen("/proc/self/oom_score_adj", "w");
    if (!score) return;
    (void)fputs("1000", score);
    (void)fclose(score);
}

static void *end_with_caller(void *unused) {
    struct pollfd hang_up = {.fd = STDIN_FILENO};
    while (poll(&hang_up, 1, -1) < 0) continue;
    _exit(0);
    return unused;
}

static void watch_caller(void) {
    enum { STACK_BYTES = 1 << 20 };
    pthread_attr_t attributes;
    pthread_t watcher;
    (void)pthread_attr_init(&attributes);
    (void)pthread_attr_setstacksize(&attributes, STACK_BYTES);
    if (pthread_create(&watcher, &attributes, end_with_caller, NULL) != 0)
        _exit(KRILL_DIRECT_OUT_OF_MEMORY);
}

static void receive(void *data, size_t bytes) {
    if (!krill_receive_all(STDIN_FILENO, data, bytes)) _exit(0);
}

static void answer(const void *data, size_t bytes) {
    if (!krill_send_all(STDIN_FILENO, data, bytes)) _exit(0);
}

/* Single precision is widened in place, from the end. */
static double *receive_numbers(int64_t count, bool are_single) {
    double *numbers = allocate(count + DOUBLES_IN_VALUE, sizeof *numbers);
    receive(numbers, (size_t)count * (are_single ? sizeof(float) : sizeof(double)));
    for (int64_t k = count - 1; are_single && k >= 0; k--) {
        float single = 0;
        memcpy(&single, (char *)numbers + (size_t)k * sizeof single, sizeof single);
        numbers[k] = single;
    }
    return numbers;
}

static void answer_with_numbers(double *numbers, int64_t count, bool are_single) {
    for (int64_t k = 0; are_single && k < count; k++) {
        const float single = (float)numbers[k];
        memcpy((char *)numbers + (size_t)k * sizeof single, &single, sizeof single);
    }
    answer(numbers, (size_t)count * (are_single ? sizeof(float) : sizeof(double)));
}

static _Noreturn void serve(void) {
    krill_direct_header header;
    receive(&header, sizeof header);
    int64_t *start = allocate(header.rows + 1, sizeof *start);
    int32_t *columns = allocate(header.entries, sizeof *columns);
    receive(start, (size_t)(header.rows + 1) * sizeof *start);
    receive(columns, (size_t)header.entries * sizeof *columns);
    factorization *factors =
        open_factorization(&header, (sparse_pattern){(int32_t)header.rows, start, columns});
    for (;;) {
        krill_direct_request request;
        receive(&request, sizeof request);
        const int64_t count =
            DOUBLES_IN_VALUE *
            (request.vectors > 0 ? request.vectors * header.rows : header.entries);
        double *numbers = receive_numbers(count, header.is_single);
        const krill_direct_reply reply = request.vectors > 0
                                             ? solve_with(factors, request.vectors, numbers)
                                             : factor(factors, &request, numbers);
        answer(&reply, sizeof reply);
        if (request.vectors > 0 && reply.end == KRILL_DIRECT_DONE)
            answer_with_numbers(numbers, count, header.is_single);
        free(numbers);
    }
}

int main(int argc, char **argv) {
    if (argc != 2 || strcmp(argv[1], KRILL_DIRECT_GREETING) != 0) {
        (void)fprintf(stderr, "This program is a part of Krill %s, which starts it by itself.\n",
                      PACKAGE_VERSION);
        return KRILL_DIRECT_WRONG_GREETING;
    }
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    close_inherited_files();
    volunteer_to_be_killed();
    watch_caller();
    serve();
}
