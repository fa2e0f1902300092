/* Real matrices from KRILL_TEST_DATA/matrices, against the iteration counts in its reference.tsv.
 * Those are for b = A * ones, a zero guess and at most 20,000 iterations. */
#include "tests/support/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MATRICES = 200, NAME_SIZE = 64 };
enum { NAME_FIELD = 0, CG_FIELD = 7, BICGSTAB_FIELD = 8 };

/* A count of zero means that the reference did not converge. */
typedef struct listing {
    char name[NAME_SIZE];
    long cg, bicgstab;
} listing;

static const char *data_path(const char *name, const char *suffix) {
    return text("%s/matrices/%s%s", getenv("KRILL_TEST_DATA"), name, suffix);
}

static int read_listings(listing *listings) {
    FILE *table = fopen(data_path("reference", ".tsv"), "r");
    char line[1024];
    if (!table || !fgets(line, sizeof line, table)) tap_bail("cannot read reference.tsv");
    int count = 0;
    while (count < MOST_MATRICES && fgets(line, sizeof line, table)) {
        const char *fields[BICGSTAB_FIELD + 1];
        char *rest = NULL;
        for (int k = 0; k < COUNT(fields); k++) {
            fields[k] = strtok_r(k == 0 ? line : NULL, "\t", &rest);
            if (!fields[k]) tap_bail("a line of reference.tsv is too short");
        }
        listing *item = &listings[count++];
        (void)snprintf(item->name, sizeof item->name, "%s", fields[NAME_FIELD]);
        item->cg = strtol(fields[CG_FIELD], NULL, 10);
        item->bicgstab = strtol(fields[BICGSTAB_FIELD], NULL, 10);
    }
    (void)fclose(table);
    return count;
}

static matrix *read_matrix(const char *name, int32_t *type) {
    krill_file *file = NULL;
    if (krill_file_open(&file, data_path(name, ".mtx.gz")) != KRILL_SUCCESS)
        tap_bail("%s", krill_message());
    matrix *a = empty_matrix(krill_file_rows(file), krill_file_entries(file));
    *type = krill_file_type(file);
    int64_t *starts = SCRATCH(int64_t, a->n + 1), *columns = SCRATCH(int64_t, a->capacity);
    const krill_array stored = blank_array(*type, a->capacity);
    EXPECT_SUCCESS(krill_file_get_csr(file, 0, KRILL_ARRAY(starts, a->n + 1),
                                      KRILL_ARRAY(columns, a->capacity), stored));
    krill_file_close(&file);
    const number *values = load(stored);
    for (int64_t row = 0; row < a->n; row++)
        for (int64_t k = starts[row]; k < starts[row + 1]; k++)
            add_entry(a, row, columns[k], values[k]);
    return a;
}

/* Where the reference failed, a solve only has to stay honest, and a large one is cut short. */
static int64_t iteration_limit(const matrix *a, long reference) {
    const int64_t limit = 20000, affordable = 100000000 / a->count;
    return reference > 0 || affordable > limit ? limit : affordable;
}

/* Some of these matrices are so ill conditioned that the usual allowance for rounding would excuse
 * anything, so a claim of convergence gets a fixed one. */
static bool solves_honestly(trial *t, const char *options, long reference) {
    const int64_t n = t->a->n;
    const number *b = load(store(HOST, t->s->type, n, multiply(t->a, constant_vector(n, 1))));
    EXPECT_SUCCESS(
        try_configure(t, text("%s maxit=%d", options, (int)iteration_limit(t->a, reference))));
    if (solve(t, b, NULL) != KRILL_REASON_CONVERGED) return false;
    EXPECT(distance(n, b, multiply(t->a, load(t->x))) <= 1.01 * t->rtol * norm(n, b));
    return true;
}

static const char *outcome(const trial *t, long reference) {
    return text("%s %s after %ld (reference %ld)", t->report.method,
                krill_reason_name(t->report.reason), (long)t->report.iterations, reference);
}

/* Returns whether BiCGStab converged. `auto` is Jacobi wherever the diagonal allows it. */
static bool check_matrix(const setting *s, const listing *item) {
    describe_step(item->name);
    setting typed = *s;
    const matrix *a = read_matrix(item->name, &typed.type);
    trial *t = set_up(&typed, a, NULL);

    const bool converged = solves_honestly(t, "method=bicgstab", item->bicgstab);
    EXPECT(item->bicgstab == 0 || ran(t, "bicgstab", "jacobi"));
    const char *first = outcome(t, item->bicgstab);

    const bool cg_converged = solves_honestly(t, "method=cg", item->cg);
    if (item->cg > 0) {
        EXPECT(cg_converged && ran(t, "cg", "jacobi"));
        EXPECT(10 * llabs(t->report.iterations - item->cg) <= item->cg);
    }
    tap_note("%s: %s; %s", item->name, first, outcome(t, item->cg));
    return converged;
}

static void jacobi_solves_match_the_reference(const setting *s) {
    const char *folder = getenv("KRILL_TEST_DATA");
    if (!folder || !*folder || tap_small()) {
        skip_test(tap_small() ? "KRILL_TEST_SMALL is set" : "KRILL_TEST_DATA is not set");
        return;
    }
    listing listings[MOST_MATRICES];
    const int count = read_listings(listings);
    int expected = 0, converged = 0;
    for (int k = 0; k < count; k++) {
        const bool solved = check_matrix(s, &listings[k]);
        expected += listings[k].bicgstab > 0;
        converged += listings[k].bicgstab > 0 && solved;
        scratch_release();
    }
    describe_step(NULL);
    tap_note("BiCGStab converged on %d of the %d where the reference does", converged, expected);
    EXPECT(expected > 0 && 10 * converged >= 9 * expected);
}

int main(void) {
    static const test tests[] = {TEST(jacobi_solves_match_the_reference, ONE_SETTING)};
    return run_tests(tests, COUNT(tests));
}
