/* What libFuzzer calls, and how a target tells it of a broken promise. */
#ifndef KRILL_TESTS_FUZZ_TARGET_H
#define KRILL_TESTS_FUZZ_TARGET_H

#include <krill/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool kept, const char *promise) {
    if (kept) return;
    fprintf(stderr, "Not true: %s. The latest message: %s\n", promise, krill_message());
    abort();
}

#endif
