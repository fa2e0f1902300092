/* The options that a context follows. solvers/options.h has the rest, which belong to a solver. */
#ifndef KRILL_SRC_RUNTIME_OPTIONS_H
#define KRILL_SRC_RUNTIME_OPTIONS_H

#include <krill/hooks.h>

#include <stdbool.h>
#include <stddef.h>

/* Each enum follows its list of names. */
enum { KRILL_AUTO };
enum { KRILL_USE_CPU = 1, KRILL_USE_GPU };
enum { KRILL_TRISOLVE_LEVELS = 1, KRILL_TRISOLVE_FLAGS };
enum { KRILL_GPU_AWARE_YES = 1, KRILL_GPU_AWARE_NO };
enum { KRILL_BY_MPI, KRILL_BY_NCCL };
enum { KRILL_CHECK_ALWAYS = 1, KRILL_CHECK_NEVER };
enum { KRILL_LOG_NONE, KRILL_LOG_SUMMARY, KRILL_LOG_ITERATIONS, KRILL_LOG_CALLS };

enum { KRILL_LABEL_SIZE = 64 };

typedef struct krill_log_sink {
    krill_logger *logger; /* null for standard error */
    void *user;
} krill_log_sink;

typedef struct krill_context_options {
    int32_t backend, base, stored, log, check, debug, trisolve, gpu_aware, transport;
    int64_t max_blocks;
    int64_t device; /* negative until set */
    char name[KRILL_LABEL_SIZE];

    /* No key sets these. */
    const krill_log_sink *sink; /* or null */
    bool is_quiet;              /* whether another rank speaks for this one */
} krill_context_options;

#endif
