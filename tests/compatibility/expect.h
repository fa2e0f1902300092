/* What the C programs of this folder share. They see nothing of Krill but its installed copy. */
#ifndef KRILL_TESTS_COMPATIBILITY_EXPECT_H
#define KRILL_TESTS_COMPATIBILITY_EXPECT_H

#include <krill.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPECT(claim) expect_at((claim), #claim, __LINE__)
#define CALL(call) EXPECT((call) == KRILL_SUCCESS)

/* A view of a whole C array. */
#define ALL(array) KRILL_ARRAY(array, sizeof(array) / sizeof *(array))

/* Whether three numbers are these. */
#define ARE(x, first, second, third)                                                               \
    (fabs((x)[0] - (first)) + fabs((x)[1] - (second)) + fabs((x)[2] - (third)) < 1e-6)

static inline void expect_at(bool holds, const char *claim, int line) {
    if (holds) return;
    fprintf(stderr, "line %d: %s fails; the last message is \"%s\"\n", line, claim,
            krill_message());
    exit(1);
}

/* T = tridiag(-1, 2, -1), for which T (1, 2, 3) = (0, 0, 4). */
static const int32_t starts[] = {0, 2, 5, 7};
static const int32_t rows[] = {0, 0, 1, 1, 1, 2, 2}, columns[] = {0, 1, 0, 1, 2, 1, 2};
static const double values[] = {2, -1, -1, 2, -1, -1, 2}, b[] = {0, 0, 4};

#endif
