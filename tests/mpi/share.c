#include "tests/mpi/share.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int this_rank(void) {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

int rank_count(void) {
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return size;
}

bool is_last_rank(void) {
    return this_rank() == rank_count() - 1;
}

bool on_all_ranks(bool holds) {
    const int own = holds;
    int all = 0;
    MPI_Allreduce(&own, &all, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    return all != 0;
}

bool is_alike(const void *data, size_t size) {
    char *first = memcpy(SCRATCH(char, (int64_t)size), data, size);
    MPI_Bcast(first, (int)size, MPI_BYTE, 0, MPI_COMM_WORLD);
    return on_all_ranks(memcmp(first, data, size) == 0);
}

bool all_fail_at(krill_status status, krill_status wanted, const char *words, const char *file,
                 int line) {
    char outcome[KRILL_MESSAGE_SIZE + 16] = "";
    (void)snprintf(outcome, sizeof outcome, "%d %s", status, status ? krill_message() : "");
    const bool is_right = expect_status_at(status, wanted, words, file, line);
    return expect_at(is_alike(outcome, sizeof outcome), "one outcome on all ranks", file, line) &&
           is_right;
}

int64_t first_row(cut how, int64_t n, int rank) {
    const int64_t size = rank_count();
    if (how == UNEVEN) return n * rank * rank / (size * size);
    if (how == EVEN || size == 1) return n * rank / size;
    return n * (rank - (rank + 2) / 3) / (size - (size + 2) / 3);
}

/* Every rank's part of a vector in host memory, end to end. */
static krill_array gathered(const share *h, krill_array part) {
    const int size = (int)krill_type_size(part.type);
    int *counts = SCRATCH(int, rank_count()), *starts = SCRATCH(int, rank_count());
    for (int r = 0; r < rank_count(); r++) {
        starts[r] = (int)first_row(h->how, h->n, r) * size;
        counts[r] = (int)first_row(h->how, h->n, r + 1) * size - starts[r];
    }
    const krill_array whole = blank_array(part.type, h->n);
    MPI_Allgatherv(part.data, counts[this_rank()], MPI_BYTE, whole.data, counts, starts, MPI_BYTE,
                   MPI_COMM_WORLD);
    return whole;
}

static int32_t exchange(void *user, int64_t n, void *x) {
    const share *h = user;
    const krill_array given = krill_array_of(x, h->t->s->type, n);
    const krill_array on_host = h->copier ? copied_to(HOST, given) : given;
    const size_t size = (size_t)krill_type_size(given.type);
    const char *whole = gathered(h, on_host).data;
    for (int64_t g = 0; g < h->ghosts; g++)
        memcpy((char *)on_host.data + (size_t)(h->rows + g) * size,
               whole + (size_t)h->ghost_numbers[g] * size, size);
    if (h->copier && (krill_copy(h->copier, n, on_host, given) != KRILL_SUCCESS ||
                      krill_synchronize(h->copier) != KRILL_SUCCESS))
        return -1;
    return n == h->rows + h->ghosts ? h->exchange_result : -1;
}

static int32_t global_sum(void *user, int32_t count, double *values) {
    (void)user;
    double *own = memcpy(SCRATCH(double, count), values, (size_t)count * sizeof *values);
    MPI_Reduce(own, values, count, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    return MPI_Bcast(values, count, MPI_DOUBLE, 0, MPI_COMM_WORLD);
}

bool owns(const share *h, int64_t row) {
    return row >= h->first && row < h->first + h->rows;
}

int64_t local_number(const share *h, int64_t column) {
    return owns(h, column) ? column - h->first : h->rows + h->ghost_at[column] - 1;
}

static bool needs_ghost(const share *h, int rank, const entry *e) {
    const int64_t first = first_row(h->how, h->n, rank), end = first_row(h->how, h->n, rank + 1);
    const bool wraps = h->in == PERIODIC_LISTS && 2 * llabs(e->row - e->column) > h->n;
    return e->row >= first && e->row < end && (wraps || e->column < first || e->column >= end);
}

/* Both ends list a rank's ghosts by their global numbers. The neighbours come in falling order. */
static void list_neighbours(const share *h, const matrix *a) {
    const int size = rank_count();
    const int32_t base = h->t->s->base;
    int32_t *ranks = SCRATCH(int32_t, size);
    int64_t *send_start = SCRATCH(int64_t, size + 1), *receive_start = SCRATCH(int64_t, size + 1);
    int64_t *sent = SCRATCH(int64_t, size * h->rows + 1), *ghosts = SCRATCH(int64_t, h->ghosts + 1);
    for (int k = 0; k < size; k++) {
        const int rank = ranks[k] = size - 1 - k;
        bool *is_wanted = SCRATCH(bool, h->n);
        for (const entry *e = a->entries; e < a->entries + a->count; e++)
            is_wanted[e->column] = is_wanted[e->column] || needs_ghost(h, rank, e);
        send_start[k + 1] = send_start[k];
        receive_start[k + 1] = receive_start[k];
        for (int64_t i = 0; i < h->rows; i++)
            if (is_wanted[h->first + i]) sent[send_start[k + 1]++] = i + base;
        for (int64_t row = first_row(h->how, h->n, rank); row < first_row(h->how, h->n, rank + 1);
             row++)
            if (h->ghost_at[row])
                ghosts[receive_start[k + 1]++] = h->rows + h->ghost_at[row] - 1 + base;
    }
    EXPECT_SUCCESS(krill_solver_set_neighbours(
        h->t->solver, size, KRILL_ARRAY(ranks, size), KRILL_ARRAY(send_start, size + 1),
        KRILL_ARRAY(sent, send_start[size]), KRILL_ARRAY(receive_start, size + 1),
        KRILL_ARRAY(ghosts, h->ghosts)));
}

share *new_share(const setting *s, const matrix *a, cut how, way in) {
    share *h = SCRATCH(share, 1);
    *h = (share){new_trial(s), how, in, a->n, first_row(how, a->n, this_rank()), .ghosts = 0};
    h->rows = first_row(how, a->n, this_rank() + 1) - h->first;
    note_matrix(h->t, a);
    h->ghost_numbers = SCRATCH(int64_t, a->n);
    h->ghost_at = SCRATCH(int64_t, a->n);
    for (const entry *e = a->entries + a->count; e-- > a->entries;) {
        if (!needs_ghost(h, this_rank(), e) || h->ghost_at[e->column]) continue;
        h->ghost_numbers[h->ghosts++] = e->column;
        h->ghost_at[e->column] = h->ghosts;
    }
    if (in != OWN_EXCHANGE) {
        EXPECT_SUCCESS(krill_solver_set_communicator(h->t->solver, MPI_COMM_WORLD));
        if (is_local(in)) list_neighbours(h, a);
        return h;
    }
    if (has_gpu() && s->x_place == DEVICE) h->copier = new_context("backend=gpu");
    EXPECT_SUCCESS(krill_solver_set_exchange(
        h->t->solver, this_rank(), rank_count(), h->ghosts, exchange,
        h->copier ? KRILL_DEVICE_MEMORY : KRILL_HOST_MEMORY, global_sum, h));
    return h;
}

const char *options_on_ranks(const setting *s, const char *options) {
    const bool is_bound = on_gpu(s) && (s->b_place == DEVICE || s->x_place == DEVICE);
    return options_for(s, text("%s %s", is_bound ? "device=0" : "", options));
}

matrix_arrays arrays_of_share(const share *h, const matrix *a) {
    matrix *part = empty_matrix(a->n, a->count);
    for (const entry *e = a->entries; e < a->entries + a->count; e++)
        if (owns(h, e->row))
            part->entries[part->count++] =
                (entry){h->in == ROWS_IN_COO ? e->row : e->row - h->first,
                        !is_local(h->in)                 ? e->column
                        : needs_ghost(h, this_rank(), e) ? h->rows + h->ghost_at[e->column] - 1
                                                         : e->column - h->first,
                        e->value};
    part->n = h->rows;
    return h->in == ROWS_IN_COO ? coo_arrays(h->t->s, part) : csr_arrays(h->t->s, part);
}

/* The count of columns is given in both of the ways allowed. */
krill_status set_up_from(share *h, matrix_arrays arrays, const char *options) {
    const char *all = options_on_ranks(h->t->s, options);
    const int64_t cols = this_rank() % 2 ? h->rows : is_local(h->in) ? h->rows + h->ghosts : h->n;
    if (h->in == ROWS_IN_COO)
        return TRAPPED(krill_solver_setup_coo(h->t->solver, h->rows, arrays.values.extent[0],
                                              arrays.rows, arrays.columns, arrays.values, all));
    return TRAPPED(krill_solver_setup(h->t->solver, h->rows, cols, arrays.rows, arrays.columns,
                                      arrays.values, all));
}

share *set_up_share(const setting *s, const matrix *a, cut how, way in, const char *options) {
    describe_step(text("%s, %ld rows, cut %d, way %d", options, (long)a->n, how, in));
    share *h = new_share(s, a, how, in);
    ALL_SUCCEED(set_up_from(h, arrays_of_share(h, a), options));
    return h;
}

krill_status update_share(share *h, const matrix *a, const char *options) {
    const krill_array values = arrays_of_share(h, a).values;
    const krill_status status = TRAPPED(krill_solver_update(h->t->solver, values, options));
    if (status == KRILL_SUCCESS) note_matrix(h->t, a);
    return status;
}

krill_array part_of(const share *h, place where, const number *whole) {
    return store(where, h->t->s->type, h->rows, whole + h->first);
}

number *whole_of(const share *h, krill_array part) {
    return load(gathered(h, copied_to(HOST, part)));
}

krill_reason solve_share(share *h, const number *b) {
    trial *t = h->t;
    const number *zeros = constant_vector(h->n, 0);
    const krill_array given = part_of(h, t->s->b_place, b);
    h->x = part_of(h, t->s->x_place, zeros);
    const krill_status status = TRAPPED(krill_solver_solve(t->solver, given, h->x, &t->report));
    const double outcome[] = {status, t->report.reason, (double)t->report.iterations,
                              t->report.residual};
    if (!EXPECT(is_alike(outcome, sizeof outcome))) return KRILL_REASON_ERROR;
    h->whole_x = whole_of(h, h->x);
    const number *whole_b = whole_of(h, given);
    if (this_rank() == 0 && t->report.reason != KRILL_REASON_ERROR)
        check_report(t, &t->report, whole_b, zeros, h->whole_x);
    return (krill_reason)t->report.reason;
}

bool share_converges(share *h) {
    return solve_share(h, vector_for(h->t->s, h->n, 7)) == KRILL_REASON_CONVERGED;
}

double closeness_of(const setting *s) {
    return epsilon_of(s->type) > 1e-10 ? 1e-3 : 1e-5;
}

bool holds_rows_of(const trial *t, const matrix *a, int64_t first, int64_t rows,
                   const int64_t *listed) {
    const setting *s = t->s;
    const number *wanted = vector_for(s, a->n, 11), *product = multiply(a, wanted);
    number *own_x = SCRATCH(number, rows + 1), *own_b = SCRATCH(number, rows + 1);
    for (int64_t i = 0; i < rows; i++) {
        own_x[i] = wanted[listed ? listed[i] : first + i];
        own_b[i] = product[listed ? listed[i] : first + i];
    }
    const krill_array b = store(s->b_place, s->type, rows, own_x);
    const krill_array x = store(s->x_place, s->type, rows, constant_vector(rows + 1, 0));
    EXPECT_SUCCESS(krill_solver_multiply(t->solver, store(s->x_place, s->type, rows, own_x), b));
    EXPECT_SUCCESS(krill_solver_solve(t->solver, b, x, NULL));
    return EXPECT(distance(rows, load(b), own_b) <=
                  16 * epsilon_of(s->type) * norm(a->n, product)) &&
           EXPECT(distance(rows, load(x), own_x) <= closeness_of(s) * norm(a->n, wanted));
}
