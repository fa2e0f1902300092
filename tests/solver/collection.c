/* Real matrices from KRILL_TEST_DATA/matrices, against the iteration counts in its reference.tsv.
 * Those are for b = A * ones, a zero guess and at most 20,000 iterations. */
#include "tests/support/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MATRICES = 200, NAME_SIZE = 64 };
enum { NAME_FIELD = 0, GAPS_FIELD = 5, CG_FIELD = 7, BICGSTAB_FIELD = 8, GMRES_FIELD = 9 };

/* A count of zero means that the reference did not converge. */
typedef struct listing {
    char name[NAME_SIZE];
    long gaps;         /* on the diagonal */
    long cg, bicgstab; /* with Jacobi */
    long gmres;        /* with ILU(0) */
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
        const char *fields[GMRES_FIELD + 1];
        char *rest = NULL;
        for (int k = 0; k < COUNT(fields); k++) {
            fields[k] = strtok_r(k == 0 ? line : NULL, "\t", &rest);
            if (!fields[k]) tap_bail("a line of reference.tsv is too short");
        }
        listing *item = &listings[count++];
        (void)snprintf(item->name, sizeof item->name, "%s", fields[NAME_FIELD]);
        item->gaps = strtol(fields[GAPS_FIELD], NULL, 10);
        item->gmres = strtol(fields[GMRES_FIELD], NULL, 10);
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

/* A reference count, or zero if that solve would take seconds and KRILL_TEST_LARGE is not set. */
static long affordable(const matrix *a, long reference) {
    const char *large = getenv("KRILL_TEST_LARGE");
    return (large && strcmp(large, "1") == 0) || reference * a->count <= 100000000 ? reference : 0;
}

/* With no count to match, a solve only has to stay honest, and is cut short. */
static const char *limited(const char *options, long reference) {
    return text("%s maxit=%d", options, reference > 0 ? 20000 : 20);
}

/* Some of these matrices are so ill conditioned that the usual allowance for rounding would excuse
 * anything, so a claim of convergence gets a fixed one. */
static bool solves_honestly(trial *t, const char *options) {
    const int64_t n = t->a->n;
    const number *b = load(store(HOST, t->s->type, n, multiply(t->a, constant_vector(n, 1))));
    EXPECT_SUCCESS(try_configure(t, options));
    if (solve(t, b, NULL) != KRILL_REASON_CONVERGED) return false;
    EXPECT(distance(n, b, multiply(t->a, load(t->x))) <= 1.01 * t->rtol * norm(n, b));
    return true;
}

typedef struct tally {
    int by_auto, by_bicgstab, by_reference_bicgstab;
} tally;

static void check_jacobi(trial *t, const listing *item, tally *solved) {
    const long cg = affordable(t->a, item->cg), bicgstab = affordable(t->a, item->bicgstab);
    const char *precond = item->gaps > 0 ? "none" : "jacobi";
    const bool converged =
        solves_honestly(t, limited(text("method=bicgstab precond=%s", precond), bicgstab));
    solved->by_reference_bicgstab += bicgstab > 0;
    solved->by_bicgstab += bicgstab > 0 && converged;

    const bool cg_converged = solves_honestly(t, limited("method=cg", cg));
    if (cg > 0) EXPECT(cg_converged && 10 * llabs(t->report.iterations - cg) <= cg);
}

/* The solution is all ones. stokes64 is singular and has others. msc01050 has a condition number of
 * 5e15, at which a dense Cholesky factorization leaves an error of 8e-3. */
static double allowed_error(const char *name) {
    return strcmp(name, "stokes64") == 0 ? 10 : strcmp(name, "msc01050") == 0 ? 8e-3 : 1e-3;
}

static void check_matrix(const setting *s, const listing *item, tally *solved) {
    describe_step(item->name);
    setting typed = *s;
    const matrix *a = read_matrix(item->name, &typed.type);
    trial *t = set_up(&typed, a, NULL);
    const bool converged = solves_honestly(t, NULL);
    solved->by_auto += converged;
    const long double error = norm_of_kind(
        KRILL_NORM_MAX, a->n, combined(a->n, load(t->x), -1, constant_vector(a->n, 1)));
    tap_note("%s: error %.0Le, %s", item->name, error, t->report.message);
    EXPECT(!converged || error <= allowed_error(item->name));

    /* The reference counts are for the plain test. */
    EXPECT_SUCCESS(try_configure(t, "test=plain"));
    check_jacobi(t, item, solved);
    if (item->gmres > 0)
        EXPECT(solves_honestly(t, "method=gmres precond=ilu maxit=20000") &&
               5 * t->report.iterations <= 6 * item->gmres);
}

static void auto_solves_nearly_all_and_named_settings_match_the_reference(const setting *s) {
    const char *folder = getenv("KRILL_TEST_DATA");
    if (!folder || !*folder || tap_small()) {
        skip_test(tap_small() ? "KRILL_TEST_SMALL is set" : "KRILL_TEST_DATA is not set");
        return;
    }
    listing listings[MOST_MATRICES];
    const int count = read_listings(listings);
    tally solved = {0, 0, 0};
    for (int k = 0; k < count; k++) {
        check_matrix(s, &listings[k], &solved);
        scratch_release();
    }
    describe_step(NULL);
    tap_note("auto converged on %d of %d, and BiCGStab on %d of %d where the reference does",
             solved.by_auto, count, solved.by_bicgstab, solved.by_reference_bicgstab);
    EXPECT(count > 0 && 40 * solved.by_auto >= 37 * count);
    EXPECT(10 * solved.by_bicgstab >= 9 * solved.by_reference_bicgstab);
}

int main(void) {
    static const test tests[] = {
        TEST(auto_solves_nearly_all_and_named_settings_match_the_reference, ONE_SETTING)};
    return run_tests(tests, COUNT(tests));
}
