/* A system that ranks write is the one that a single process would. */
#include "tests/mpi/elements.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PATH_SIZE = 64 };

static void remove_folder(void *path) {
    DIR *folder = this_rank() == 0 ? opendir(path) : NULL;
    if (!folder) return;
    for (const struct dirent *file; (file = readdir(folder));)
        (void)unlinkat(dirfd(folder), file->d_name, 0);
    closedir(folder);
    rmdir(path);
}

/* Only the first rank has one. */
static const char *new_folder(void) {
    char *path = scratch_with(PATH_SIZE, 1, remove_folder);
    (void)snprintf(path, PATH_SIZE, "/tmp/krill-ranks-XXXXXX");
    if (this_rank() == 0 && !mkdtemp(path)) tap_bail("cannot make a folder");
    return path;
}

/* Its entries as a dense table, or null if there is no such file. */
static double *read_table(const char *path, int64_t *rows, int64_t *cols) {
    krill_file *file = NULL;
    if (krill_file_open(&file, path) != KRILL_SUCCESS) return NULL;
    const int64_t entries = krill_file_entries(file);
    *rows = krill_file_rows(file);
    *cols = krill_file_cols(file);
    int64_t *starts = SCRATCH(int64_t, *rows + 1), *columns = SCRATCH(int64_t, entries + 1);
    double *values = SCRATCH(double, entries + 1), *table = SCRATCH(double, *rows **cols + 1);
    EXPECT_SUCCESS(krill_file_get_csr(file, 0, KRILL_ARRAY(starts, *rows + 1),
                                      KRILL_ARRAY(columns, entries), KRILL_ARRAY(values, entries)));
    krill_file_close(&file);
    for (int64_t row = 0; row < *rows; row++)
        for (int64_t k = starts[row]; k < starts[row + 1]; k++)
            table[row * *cols + columns[k]] = values[k];
    return table;
}

static bool are_alike(const char *folder, const char *suffix) {
    int64_t rows[2] = {0}, cols[2] = {0};
    const double *together = read_table(text("%s/together%s", folder, suffix), rows, cols);
    const double *alone = read_table(text("%s/alone%s", folder, suffix), rows + 1, cols + 1);
    describe_step(suffix);
    bool holds = together && alone && rows[0] == rows[1] && cols[0] == cols[1];
    for (int64_t k = 0; holds && k < rows[0] * cols[0]; k++)
        holds = together[k] - alone[k] < 1e-14 && alone[k] - together[k] < 1e-14;
    return holds;
}

/* Each row is a node of its own, and every other is of the second field. */
static void describe_rows(krill_solver *solver, int64_t first, int64_t rows, int32_t base,
                          bool has_places) {
    int32_t *node = SCRATCH(int32_t, rows + 1), *direction = SCRATCH(int32_t, rows + 1);
    int32_t *field = SCRATCH(int32_t, rows + 1);
    double *numbers = SCRATCH(double, 2 * rows + 1);
    for (int64_t i = 0; i < rows; i++) {
        node[i] = (int32_t)i + base;
        direction[i] = base + (int32_t)(first + i) % 2;
        field[i] = 1 + (int32_t)(first + i) % 2;
        numbers[has_places ? 2 * i : i] = (double)(first + i);
        numbers[has_places ? 2 * i + 1 : rows + i] = (double)((first + i) % 5);
    }
    const krill_array table = as_table(KRILL_ARRAY(numbers, 2 * rows), rows, 2);
    EXPECT_SUCCESS(krill_solver_set_fields(solver, rows, KRILL_ARRAY(field, rows)));
    EXPECT_SUCCESS(krill_solver_set_nodes(solver, rows, KRILL_ARRAY(node, rows),
                                          KRILL_ARRAY(direction, rows)));
    EXPECT_SUCCESS(
        has_places ? krill_solver_set_coordinates(solver, 2, rows, KRILL_ARRAY(numbers, 2 * rows))
                   : krill_solver_set_near_null_space(solver, rows, 2, table));
}

/* A diagonal one, for the second field's rows. */
static void give_schur(krill_solver *solver, int64_t first, int64_t rows, int32_t base,
                       bool is_global) {
    const int64_t before = first / 2, count = (first + rows) / 2 - before;
    int64_t *starts = SCRATCH(int64_t, count + 1), *columns = SCRATCH(int64_t, count + 1);
    double *values = SCRATCH(double, count + 1);
    for (int64_t i = 0; i <= count; i++) {
        starts[i] = base + i;
        columns[i] = base + i + (is_global ? before : 0);
        values[i] = (double)(1 + before + i);
    }
    EXPECT_SUCCESS(krill_solver_set_schur(solver, count, KRILL_ARRAY(starts, count + 1),
                                          KRILL_ARRAY(columns, count), KRILL_ARRAY(values, count)));
}

static void check_set(const setting *s, way in, const char *folder) {
    const matrix *a = laplacian(mesh_pattern(60), 0);
    const number *b = vector_for(s, a->n, 1), *x = vector_for(s, a->n, 2),
                 *ones = constant_vector(a->n, 1);
    const char *options = "precond=amg";
    share *h = new_share(s, a, in == OWN_EXCHANGE ? EVEN : GAPPY, in);
    describe_rows(h->t->solver, h->first, h->rows, s->base, in % 2);
    give_schur(h->t->solver, h->first, h->rows, s->base, in != OWN_EXCHANGE);
    ALL_SUCCEED(set_up_from(h, arrays_of_share(h, a), options));
    ALL_SUCCEED(krill_solver_set_null_space(h->t->solver, 1, part_of(h, HOST, ones)));
    const krill_array own_b = part_of(h, s->b_place, b), own_x = part_of(h, s->x_place, x);
    ALL_FAIL(krill_solver_write(h->t->solver, text("%s/absent/together", folder), own_b, own_x),
             KRILL_ERROR_FILE, "absent/together.mtx");
    ALL_SUCCEED(krill_solver_write(h->t->solver, text("%s/together", folder), own_b, own_x));
    if (this_rank() > 0) return;

    trial *t = new_trial(s);
    describe_rows(t->solver, 0, a->n, s->base, in % 2);
    give_schur(t->solver, 0, a->n, s->base, true);
    EXPECT_SUCCESS(try_setup(t, a, options));
    EXPECT_SUCCESS(krill_solver_set_null_space(t->solver, 1, store(HOST, s->type, a->n, ones)));
    EXPECT_SUCCESS(krill_solver_write(t->solver, text("%s/alone", folder),
                                      store(HOST, s->type, a->n, b),
                                      store(HOST, s->type, a->n, x)));
    const char *const suffixes[] = {
        ".mtx",       "_b.mtx",      "_x.mtx",     "_null.mtx",
        "_nodes.mtx", "_fields.mtx", "_schur.mtx", in % 2 ? "_xyz.mtx" : "_modes.mtx"};
    for (int k = 0; k < COUNT(suffixes); k++) EXPECT(are_alike(folder, suffixes[k]));
}

static void ranks_write_the_files_of_one_process(const setting *s) {
    for (way in = ROWS_IN_COO; in < WAYS; in++) check_set(s, in, new_folder());
}

/* The copies are rows of the identity, with nothing in b. So the entries add up as the whole's. */
static void shared_rows_are_written_summed(const setting *s) {
    const elements mesh = share_elements(s, 9, 1, true);
    const matrix_arrays own = csr_arrays(s, mesh.own);
    const char *folder = new_folder();
    const number *b = multiply(mesh.whole, constant_vector(mesh.whole->n, 1));
    ALL_SUCCEED(krill_solver_setup(mesh.t->solver, mesh.own->n, mesh.own->n, own.rows, own.columns,
                                   own.values, options_on_ranks(s, "")));
    ALL_SUCCEED(krill_solver_write(mesh.t->solver, text("%s/summed", folder),
                                   rows_from(&mesh, HOST, b, true),
                                   rows_from(&mesh, HOST, b, false)));
    if (this_rank() > 0) return;
    int64_t rows = 0, cols = 0, owned = 0;
    const double *sums = read_table(text("%s/summed_b.mtx", folder), &rows, &cols);
    const double *a = read_table(text("%s/summed.mtx", folder), &rows, &cols);
    for (int64_t row = 0; a && sums && row < rows; row++) {
        double sum = 0;
        for (int64_t column = 0; column < cols; column++) sum += a[row * cols + column];
        EXPECT(sums[row] == 0 ? sum == 1 && a[row * cols + row] == 1 : sum == sums[row]);
        owned += sums[row] != 0;
    }
    EXPECT(owned == mesh.whole->n);
}

int file_tests(const test **tests) {
    static const test table[] = {
        TEST(ranks_write_the_files_of_one_process, ONE_SETTING),
        TEST(shared_rows_are_written_summed, ONE_SETTING),
    };
    *tests = table;
    return COUNT(table);
}
