#include "examples/krill-solve/system.h"

#include "examples/krill-solve/text.h"
#include "examples/model_problems.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct input_files {
    krill_file *matrix, *rhs, *guess, *null_space;
} input_files;

/* Zeroed memory, or null with a message. */
static void *allocate(int64_t count, int32_t type) {
    void *memory = calloc((size_t)count + 1, (size_t)krill_type_size(type));
    if (!memory) print_message("out of memory for an array of %" PRId64 " elements", count);
    return memory;
}

bool linear_system_is_complex(const linear_system *system) {
    return system->type == KRILL_COMPLEX128 || system->type == KRILL_COMPLEX64;
}

static int64_t parts_of(const linear_system *system) {
    return linear_system_is_complex(system) ? 2 : 1;
}

static bool open_file(const char *path, krill_file **file, linear_system *system) {
    if (!succeeded(krill_file_open(file, path))) return false;
    if (krill_file_type(*file) == KRILL_COMPLEX128) system->type = KRILL_COMPLEX128;
    return true;
}

static bool make_complex(void **array, int64_t count) {
    const double *reals = *array;
    double *pairs = allocate(count, KRILL_COMPLEX128);
    if (!pairs) return false;
    for (int64_t k = 0; k < count; k++) pairs[2 * k] = reals[k];
    free(*array);
    *array = pairs;
    return true;
}

static bool load_model(const char *spec, linear_system *system) {
    model_problem model;
    const char *failure = model_problem_create(spec, &model);
    if (failure) return FAILURE("%s: %s", spec, failure);
    system->rows = system->cols = model.rows;
    system->entries = model.entries;
    system->row_start = model.row_start;
    system->columns = model.columns;
    system->values = model.values;
    system->b = model.b;
    model = (model_problem){.solution = model.solution};
    model_problem_destroy(&model);
    for (int64_t row = 0; row <= system->rows; row++) system->row_start[row]++;
    for (int64_t k = 0; k < system->entries; k++) system->columns[k]++;
    return system->type == KRILL_REAL64 || (make_complex(&system->values, system->entries) &&
                                            make_complex(&system->b, system->rows));
}

static bool load_matrix(const char *path, krill_file **file, linear_system *system) {
    if (strchr(path, ':') && !strchr(path, '/') && access(path, F_OK) != 0)
        return FAILURE("%s is neither a file nor a model problem that --help lists", path);
    if (!open_file(path, file, system)) return false;
    system->rows = krill_file_rows(*file);
    system->cols = krill_file_cols(*file);
    const int64_t entries = system->entries = krill_file_entries(*file);
    system->row_indices = allocate(entries, KRILL_INT32);
    system->columns = allocate(entries, KRILL_INT32);
    system->values = allocate(entries, system->type);
    return system->row_indices && system->columns && system->values &&
           succeeded(krill_file_get_coo(*file, 1, KRILL_ARRAY(system->row_indices, entries),
                                        KRILL_ARRAY(system->columns, entries),
                                        krill_array_of(system->values, system->type, entries)));
}

static bool check_solvable(const char *name, const linear_system *system) {
    /* A few empty rows can be solved for. Millions are a wrong header, and would fill memory. */
    const int64_t most_empty_rows = 1 << 22;
    if (system->rows != system->cols)
        return FAILURE("%s is %" PRId64 " by %" PRId64 ", but a solve needs a square matrix", name,
                       system->rows, system->cols);
    if (system->rows - system->entries > most_empty_rows)
        return FAILURE("%s is singular: its %" PRId64 " rows have only %" PRId64 " entries", name,
                       system->rows, system->entries);
    return true;
}

/* One row serves as well as one column. */
static bool load_vector(const char *path, const krill_file *file, const linear_system *system,
                        double *vector) {
    const int64_t rows = krill_file_rows(file), cols = krill_file_cols(file);
    if ((rows != 1 && cols != 1) || rows * cols != system->rows)
        return FAILURE("%s is %" PRId64 " by %" PRId64 ", but the matrix needs a vector of %" PRId64
                       " elements",
                       path, rows, cols, system->rows);
    return succeeded(
        krill_file_get_dense(file, krill_array_of(vector, system->type, system->rows)));
}

static bool load_rhs(const arguments *command, const krill_file *file, linear_system *system) {
    if (system->b && !command->rhs) return true;
    const int64_t parts = parts_of(system);
    free(system->b);
    double *b = system->b = allocate(system->rows, system->type);
    if (!b) return false;
    if (file) return load_vector(command->rhs, file, system, b);
    if (command->rhs) {
        for (int64_t row = 0; row < system->rows; row++) b[parts * row] = 1;
        return true;
    }
    const double *values = system->values;
    for (int64_t k = 0; k < system->entries; k++)
        for (int64_t part = 0; part < parts; part++)
            b[parts * (system->row_indices[k] - 1) + part] += values[parts * k + part];
    return true;
}

static bool load_null_space(const char *path, const krill_file *file, linear_system *system) {
    const int64_t rows = krill_file_rows(file), cols = krill_file_cols(file);
    if (rows != system->rows || cols > rows)
        return FAILURE("%s is %" PRId64 " by %" PRId64 ", but the matrix needs columns of %" PRId64
                       " elements, and at most as many",
                       path, rows, cols, system->rows);
    system->null_vectors = cols;
    system->null_space = allocate(rows * cols, system->type);
    return system->null_space &&
           succeeded(krill_file_get_dense(
               file, krill_array_of(system->null_space, system->type, rows * cols)));
}

/* Exact for numbers that were written from single precision. */
static bool round_to_single(const char *name, void **array, int64_t count) {
    const double *doubles = *array;
    float *singles = allocate(count, KRILL_REAL32);
    if (!singles) return false;
    bool fits = true;
    for (int64_t k = 0; k < count; k++) {
        singles[k] = (float)doubles[k];
        fits = fits && (isfinite(singles[k]) || !isfinite(doubles[k]));
    }
    free(*array);
    *array = singles;
    return fits || FAILURE("%s has a value that is too large for single precision", name);
}

static bool make_single(linear_system *system) {
    const int64_t parts = parts_of(system), length = parts * system->rows;
    system->type = linear_system_is_complex(system) ? KRILL_COMPLEX64 : KRILL_REAL32;
    return round_to_single("the matrix", &system->values, parts * system->entries) &&
           round_to_single("b", &system->b, length) &&
           round_to_single("the guess", &system->x, length) &&
           round_to_single("a null vector", &system->null_space, length * system->null_vectors);
}

/* The vectors come first: they are quick to read, and a complex one makes the matrix complex. */
static bool load(const arguments *command, input_files *files, linear_system *system) {
    if (arguments_have_rhs_file(command) && !open_file(command->rhs, &files->rhs, system))
        return false;
    if (command->guess && !open_file(command->guess, &files->guess, system)) return false;
    if (command->null_space && !open_file(command->null_space, &files->null_space, system))
        return false;
    const bool loaded = !command->replay && model_problem_is_named(command->matrix)
                            ? load_model(command->matrix, system)
                            : load_matrix(command->matrix, &files->matrix, system);
    if (!loaded || command->info) return loaded;
    if (!check_solvable(command->matrix, system) || !load_rhs(command, files->rhs, system))
        return false;
    system->x = allocate(system->rows, system->type);
    return system->x &&
           (!files->guess || load_vector(command->guess, files->guess, system, system->x)) &&
           (!files->null_space || load_null_space(command->null_space, files->null_space, system));
}

bool linear_system_load(const arguments *command, linear_system *system) {
    *system = (linear_system){.type = KRILL_REAL64};
    input_files files = {0};
    const bool loaded = load(command, &files, system);
    krill_file_close(&files.matrix);
    krill_file_close(&files.rhs);
    krill_file_close(&files.guess);
    krill_file_close(&files.null_space);
    return loaded && (!command->single || command->info || make_single(system));
}

void linear_system_free(linear_system *system) {
    free(system->row_start);
    free(system->row_indices);
    free(system->columns);
    free(system->values);
    free(system->b);
    free(system->x);
    free(system->null_space);
}

/* Scaled, so that squares neither overflow nor underflow, and with a compensated sum. */
double linear_system_frobenius(const linear_system *system) {
    const int64_t count = system->entries * parts_of(system);
    const double *values = system->values;
    double largest = 0, sum = 0, lost = 0;
    for (int64_t k = 0; k < count; k++) {
        const double size = fabs(values[k]);
        if (size > largest || isnan(size)) largest = size;
    }
    if (largest == 0 || !isfinite(largest)) return largest;
    const double unit = ldexp(1, ilogb(largest));
    for (int64_t k = 0; k < count; k++) {
        const double scaled = values[k] / unit;
        const double term = scaled * scaled + lost, next = sum + term;
        lost = term - (next - sum);
        sum = next;
    }
    return sqrt(sum) * unit;
}
