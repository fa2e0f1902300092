/* Systems in Matrix Market files. */
#include "tests/bench/cpu/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int64_t parts_of(const task *work) {
    return work->is_complex ? 2 : 1;
}

static double *new_vector(const task *work, int64_t length) {
    return calloc((size_t)(parts_of(work) * length) + 1, sizeof(double));
}

static const char *read_matrix(const krill_file *file, model_problem *p, task *work) {
    work->is_complex = krill_file_type(file) == KRILL_COMPLEX128;
    p->rows = krill_file_rows(file);
    p->entries = krill_file_entries(file);
    if (p->rows != krill_file_cols(file)) return "the matrix is not square";
    p->row_start = calloc((size_t)p->rows + 1, sizeof *p->row_start);
    p->columns = calloc((size_t)p->entries + 1, sizeof *p->columns);
    p->values = new_vector(work, p->entries);
    p->b = new_vector(work, p->rows);
    if (!p->row_start || !p->columns || !p->values || !p->b) return "out of memory";
    return krill_file_get_csr(file, 0, KRILL_ARRAY(p->row_start, p->rows + 1),
                              KRILL_ARRAY(p->columns, p->entries),
                              view_of(work, p->values, p->entries)) == KRILL_SUCCESS
               ? NULL
               : krill_message();
}

static const char *read_b(const char *path, const model_problem *p, const task *work) {
    krill_file *file = NULL;
    krill_status status = krill_file_open(&file, path);
    if (status == KRILL_SUCCESS) status = krill_file_get_dense(file, view_of(work, p->b, p->rows));
    const char *failure = status == KRILL_SUCCESS ? NULL : krill_message();
    krill_file_close(&file);
    return failure;
}

static const char *solve_for_ones(model_problem *p, const task *work) {
    const int64_t parts = parts_of(work);
    p->solution = new_vector(work, p->rows);
    if (!p->solution) return "out of memory";
    for (int64_t row = 0; row < p->rows; row++) {
        p->solution[parts * row] = 1;
        for (int64_t k = parts * p->row_start[row]; k < parts * p->row_start[row + 1]; k++)
            p->b[parts * row + k % parts] += p->values[k];
    }
    return NULL;
}

static bool equals_transpose(const model_problem *p) {
    for (int32_t row = 0; row < p->rows; row++)
        for (int32_t k = p->row_start[row]; k < p->row_start[row + 1]; k++) {
            const int32_t *across = p->row_start + p->columns[k];
            int32_t at = across[0];
            while (at < across[1] && p->columns[at] < row) at++;
            const double mirrored = at < across[1] && p->columns[at] == row ? p->values[at] : 0;
            if (p->values[k] != mirrored) return false;
        }
    return true;
}

const char *read_saved(const char *paths, model_problem *problem, task *work) {
    const size_t length = strcspn(paths, ",");
    char path[4096];
    snprintf(path, sizeof path, "%.*s", (int)length, paths);
    krill_file *file = NULL;
    if (krill_file_open(&file, path) != KRILL_SUCCESS) return krill_message();
    const char *failure = read_matrix(file, problem, work);
    krill_file_close(&file);
    if (failure) return failure;
    work->is_symmetric = !work->is_complex && equals_transpose(problem);
    return paths[length] ? read_b(paths + length + 1, problem, work)
                         : solve_for_ones(problem, work);
}

double largest_error(const task *work) {
    const model_problem *p = work->problem;
    double most = 0;
    for (int64_t i = 0; i < parts_of(work) * p->rows; i += parts_of(work)) {
        const double error = hypot(work->x[i] - p->solution[i],
                                   work->is_complex ? work->x[i + 1] - p->solution[i + 1] : 0);
        if (isnan(error)) return HUGE_VAL;
        most = fmax(most, error);
    }
    return most;
}
