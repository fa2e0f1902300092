/* The functions of factorization.h, for values of WIDTH doubles. Controls and results have the
 * numbers of MUMPS's manual. */
#include "direct/dissection.h"
#include "direct/factorization.h"

#include <float.h>
#include <string.h>

#define ICNTL(number) mumps.icntl[(number)-1]
#define CNTL(number) mumps.cntl[(number)-1]
#define INFOG(number) mumps.infog[(number)-1]
#define RINFOG(number) mumps.rinfog[(number)-1]

enum { END = -2, BEGIN = -1, ANALYSE = 1, FACTOR = 2, SOLVE = 3 };
enum { GIVEN_ORDER = 1, AMF_ORDER = 2 };
enum { STRUCTURALLY_SINGULAR = -6 };

const int64_t DOUBLES_IN_VALUE = WIDTH;

struct factorization {
    krill_direct_header header;
    sparse_pattern pattern;
    mumps_instance mumps;
    bool has_begun, is_analysed, was_indefinite;
    krill_direct_reply reply;
    MUMPS_INT *row_of, *column_of, *step_of; /* from 1 */
    int64_t entries;
};

static bool run(factorization *f, int32_t job) {
    f->mumps.job = job;
    CALL_MUMPS(&f->mumps);
    return f->INFOG(1) >= 0;
}

/* It prints nothing, and replaces null pivots, which it judges in a scaled matrix. */
static void begin(factorization *f, krill_direct_form form) {
    enum { WORLD = -987654, DIAGONAL_SCALING = 1, SPARE_PERCENT = 40 };
    if (f->has_begun) (void)run(f, END);
    f->mumps = (mumps_instance){.sym = form == KRILL_LU         ? 0
                                       : form == KRILL_CHOLESKY ? 1
                                                                : 2,
                                .par = 1};
    f->mumps.comm_fortran = WORLD;
    f->has_begun = true;
    f->reply.form = (int32_t)form;
    if (!run(f, BEGIN)) _exit(KRILL_DIRECT_OUT_OF_MEMORY);
    for (int32_t stream = 1; stream <= 4; stream++) f->ICNTL(stream) = 0;
    if (form == KRILL_CHOLESKY) f->ICNTL(8) = DIAGONAL_SCALING;
    f->ICNTL(14) = SPARE_PERCENT;
    f->ICNTL(24) = 1;
    f->mumps.n = f->pattern.rows;
    f->mumps.nnz = f->entries;
    f->mumps.irn = f->row_of;
    f->mumps.jcn = f->column_of;
}

/* Lists the entries, or those of the lower triangle, and moves their values to the front. MUMPS
 * refuses a matrix with none, which therefore gets a zero. */
static void list_entries(factorization *f, bool is_symmetric, double *values) {
    const sparse_pattern *a = &f->pattern;
    int64_t count = 0;
    for (int32_t i = 0; i < a->rows; i++) {
        const int32_t last = is_symmetric ? i : a->rows - 1;
        for (int64_t k = a->start[i]; k < a->start[i + 1] && a->columns[k] <= last; k++, count++) {
            f->row_of[count] = i + 1;
            f->column_of[count] = a->columns[k] + 1;
            for (int32_t part = 0; part < WIDTH; part++)
                values[WIDTH * count + part] = values[WIDTH * k + part];
        }
    }
    f->entries = count > 0 ? count : 1;
    if (count > 0) return;
    f->row_of[0] = f->column_of[0] = 1;
    memset(values, 0, WIDTH * sizeof *values);
}

static bool analyse_in_order(factorization *f, int32_t ordering) {
    f->reply.ordering = ordering;
    f->ICNTL(7) = ordering == KRILL_ORDER_BY_DISSECTION ? GIVEN_ORDER : AMF_ORDER;
    f->mumps.perm_in = f->step_of;
    if (run(f, ANALYSE)) return true;
    if (f->INFOG(1) != STRUCTURALLY_SINGULAR) return false;
    f->ICNTL(6) = 0;
    return run(f, ANALYSE);
}

/* Approximate minimum fill takes a tenth of the time of nested dissection, which halves the work on
 * a large solid. A given order would also rule out the matching that a weak diagonal needs. */
static bool analyse(factorization *f) {
    enum { FLOPS_FOR_AN_ENTRY = 2500 }; /* that take as long as its part in two more analyses */
    const bool is_named = f->header.ordering != KRILL_ORDER_BY_WORK;
    double flops = 0;
    f->reply.analyses++;
    if (f->header.ordering != KRILL_ORDER_BY_DISSECTION) {
        if (!analyse_in_order(f, KRILL_ORDER_BY_AMF)) return false;
        flops = f->RINFOG(1);
        const bool has_matching =
            f->reply.form == KRILL_LU ? f->mumps.uns_perm != NULL : f->INFOG(24) > 1;
        if (is_named || has_matching ||
            flops <
                FLOPS_FOR_AN_ENTRY * (double)f->header.entries + cost_of_dissection(&f->pattern))
            return true;
    }
    int32_t *order = dissect(&f->pattern);
    if (!order) return analyse_in_order(f, KRILL_ORDER_BY_AMF);
    for (int32_t step = 0; step < f->pattern.rows; step++) f->step_of[order[step]] = step + 1;
    free(order);
    if (!analyse_in_order(f, KRILL_ORDER_BY_DISSECTION)) return false;
    return is_named || f->RINFOG(1) <= 1.1 * flops || analyse_in_order(f, KRILL_ORDER_BY_AMF);
}

static krill_direct_reply conclude(factorization *f) {
    const int32_t code = (int32_t)f->INFOG(1);
    const bool lacks_memory = code == -5 || code == -7 || code == -13;
    f->reply.end = code >= 0      ? KRILL_DIRECT_DONE
                   : lacks_memory ? KRILL_DIRECT_NO_MEMORY
                                  : KRILL_DIRECT_FAILED;
    f->reply.codes[0] = code;
    f->reply.codes[1] = (int32_t)f->INFOG(2);
    return f->reply;
}

static bool needs_more_room(const factorization *f) {
    const int32_t code = (int32_t)f->INFOG(1);
    return code == -8 || code == -9 || code == -14 || code == -15 || code == -17 || code == -20;
}

/* Pivots that are put off take more room than the analysis has foreseen. */
static krill_direct_reply factor_as(factorization *f, krill_direct_form form,
                                    const double *values) {
    enum { MOST_SPARE_PERCENT = 1 << 24 };
    const bool is_new = !f->is_analysed || f->reply.form != (int32_t)form;
    if (is_new) begin(f, form);
    f->mumps.a = (void *)values;
    if (is_new) {
        f->is_analysed = analyse(f);
        if (!f->is_analysed) return conclude(f);
        f->reply.bytes = 1e6 * (double)f->INFOG(16);
    }
    while (f->reply.bytes <= f->header.most_bytes) {
        if (run(f, FACTOR) || !needs_more_room(f) || f->ICNTL(14) > MOST_SPARE_PERCENT) {
            const double entries = (double)f->INFOG(29);
            f->reply.factor_entries = entries < 0 ? -1e6 * entries : entries;
            f->reply.null_pivots = f->INFOG(28);
            return conclude(f);
        }
        f->ICNTL(14) = 2 * f->ICNTL(14) + 100;
        f->reply.bytes *= 2;
    }
    f->reply.end = KRILL_DIRECT_PAST_LIMIT;
    return f->reply;
}

static int compare_columns(const void *a, const void *b) {
    return (*(const int32_t *)a > *(const int32_t *)b) -
           (*(const int32_t *)a < *(const int32_t *)b);
}

static bool equals_transpose(const sparse_pattern *a, const double *values) {
    for (int32_t i = 0; i < a->rows; i++)
        for (int64_t k = a->start[i]; k < a->start[i + 1] && a->columns[k] < a->rows; k++) {
            const int64_t *other = a->start + a->columns[k];
            const int32_t *across =
                bsearch(&i, a->columns + other[0], (size_t)(other[1] - other[0]), sizeof i,
                        compare_columns);
            for (int32_t part = 0; part < WIDTH; part++)
                if (values[WIDTH * k + part] !=
                    (across ? values[WIDTH * (across - a->columns) + part] : 0))
                    return false;
        }
    return true;
}

/* Cholesky takes its pivots as they come, which is stable only if they all have one sign. MUMPS has
 * no Hermitian form, so such a matrix takes LU. */
krill_direct_reply factor(factorization *f, const krill_direct_request *request, double *values) {
    const bool is_symmetric =
        WIDTH == 1 ? request->is_hermitian : equals_transpose(&f->pattern, values);
    list_entries(f, is_symmetric, values);
    if (!is_symmetric) return factor_as(f, KRILL_LU, values);
    if (WIDTH == 1 && request->may_be_definite && !f->was_indefinite) {
        const krill_direct_reply reply = factor_as(f, KRILL_CHOLESKY, values);
        const int64_t negative = f->INFOG(12);
        f->was_indefinite = reply.end == KRILL_DIRECT_DONE
                                ? negative > 0 && negative + reply.null_pivots < f->pattern.rows
                                : reply.end == KRILL_DIRECT_FAILED;
        if (!f->was_indefinite) return reply;
    }
    return factor_as(f, KRILL_LDLT, values);
}

krill_direct_reply solve_with(factorization *f, int32_t count, double *vectors) {
    f->mumps.rhs = (void *)vectors;
    f->mumps.nrhs = count;
    f->mumps.lrhs = f->pattern.rows;
    (void)run(f, SOLVE);
    return conclude(f);
}

static factorization *new_factorization(const krill_direct_header *header, sparse_pattern pattern) {
    factorization *f = allocate(1, sizeof *f);
    f->header = *header;
    f->pattern = pattern;
    f->row_of = allocate(header->entries, sizeof *f->row_of);
    f->column_of = allocate(header->entries, sizeof *f->column_of);
    f->step_of = allocate(header->rows, sizeof *f->step_of);
    return f;
}

/* OpenBLAS takes a large buffer at its first call, and tries for ever if there is no room. So that
 * call is made first, on a tiny matrix, once the room is known to be there. */
static void wake_blas(void) {
    enum { ROOM = 160 << 20 };
    static const int64_t start[] = {0, 2, 4};
    static const int32_t columns[] = {0, 1, 0, 1};
    double values[4 * WIDTH] = {[0] = 1, [3 * WIDTH] = 1};
    void *volatile room = malloc(ROOM);
    if (!room) _exit(KRILL_DIRECT_OUT_OF_MEMORY);
    free(room);
    static factorization *tiny;
    tiny = new_factorization(&(krill_direct_header){2, 4, .most_bytes = DBL_MAX},
                             (sparse_pattern){2, start, columns});
    list_entries(tiny, false, values);
    if (factor_as(tiny, KRILL_LU, values).end == KRILL_DIRECT_DONE)
        (void)solve_with(tiny, 2, values);
}

factorization *open_factorization(const krill_direct_header *header, sparse_pattern pattern) {
    wake_blas();
    return new_factorization(header, pattern);
}
