#include "tools/krill-solve/load.h"

#include "examples/model_problems.h"
#include "tools/krill-solve/structure.h"
#include "tools/krill-solve/terminal.h"
#include "tools/krill-solve/text.h"
#include "tools/krill-solve/triangle.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static int64_t parts_of(const linear_system *system) {
    return linear_system_is_complex(system) ? 2 : 1;
}

/* Complex values in it make the whole system complex. A null path leaves the file null. */
static bool open_part(const arguments *command, const char *path, krill_file **file,
                      linear_system *system) {
    if (!path) return true;
    progress line = {.is_on = is_watched(command)};
    const krill_status status = krill_file_open_monitored(file, path, progress_of_reading, &line);
    progress_clear(&line);
    if (krill_file_type(*file) == KRILL_COMPLEX128) system->type = KRILL_COMPLEX128;
    return succeeded(status);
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

static bool load_model(const arguments *command, linear_system *system) {
    const char *spec = command->matrix;
    model_problem model;
    const char *failure = model_problem_create(spec, &model);
    if (failure) return FAILURE("%s: %s", spec, failure);
    system->rows = system->cols = model.rows;
    system->entries = model.entries;
    system->row_start = model.row_start;
    system->columns = model.columns;
    system->values = model.values;
    system->b = model.b;
    system->coordinates = (vector_set){model.coordinates, KRILL_REAL64, 3, 0};
    const char *block = options_value(command->options, "block");
    if (model.coordinates && (!block || strtod(block, NULL) == model.block)) {
        system->coordinates.count = model.rows / 3;
        strcpy(system->options, "block=3");
    }
    model = (model_problem){.solution = model.solution};
    model_problem_destroy(&model);
    for (int64_t row = 0; row <= system->rows; row++) system->row_start[row]++;
    for (int64_t k = 0; k < system->entries; k++) system->columns[k]++;
    return system->type == KRILL_REAL64 || (make_complex(&system->values, system->entries) &&
                                            make_complex(&system->b, system->rows));
}

/* PETSc keeps the unknowns to a node beside the matrix, in a file of its options. */
static bool take_petsc_block(const arguments *command, linear_system *system) {
    const char *path = command->matrix;
    static const char key[] = "-matload_block_size ";
    const int length = (int)strlen(path), ending = (int)strlen(".gz");
    const bool is_packed = length > ending && is(path + length - ending, ".gz");
    char *name = new_text("%.*s.info", is_packed ? length - ending : length, path);
    const bool is_spared = name && arguments_spare_input(command, name);
    FILE *stream = is_spared ? fopen(name, "r") : NULL;
    free(name);
    if (!stream) return is_spared;
    char line[256];
    while (fgets(line, sizeof line, stream) && !system->options[0]) {
        const bool has_key = strncmp(line, key, strlen(key)) == 0;
        const int64_t block = has_key ? strtoll(line + strlen(key), NULL, 10) : 0;
        if (block > 1) snprintf(system->options, sizeof system->options, "block=%" PRId64, block);
    }
    fclose(stream);
    return true;
}

static bool load_matrix(const arguments *command, krill_file **file, linear_system *system) {
    const char *path = command->matrix;
    if (strchr(path, ':') && !strchr(path, '/') && access(path, F_OK) != 0)
        return FAILURE("%s is neither a file nor a model problem that --help lists", path);
    if (!take_petsc_block(command, system) || !open_part(command, path, file, system)) return false;
    system->file_rhs_count = krill_file_cols(krill_file_vectors(*file, KRILL_FILE_RHS));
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

/* Set-up from CSR needs no sort. */
static bool compress_rows(linear_system *system) {
    if (system->row_start || system->entries >= INT32_MAX) return true;
    system->row_start = allocate(system->rows + 1, KRILL_INT32);
    for (int64_t row = 0, k = 0; system->row_start && row <= system->rows; row++) {
        while (k < system->entries && system->row_indices[k] <= row) k++;
        system->row_start[row] = (int32_t)k + 1;
    }
    return system->row_start != NULL;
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
    system->null_space.type = system->type;
    return round_to_single("the matrix", &system->values, parts * system->entries) &&
           round_to_single("the Schur matrix", &system->schur.values,
                           parts * system->schur.entries) &&
           round_to_single("b", &system->b, length) &&
           round_to_single("the guess", &system->x, length) &&
           round_to_single("a null vector", &system->null_space.values,
                           length * system->null_space.count);
}

/* The vectors come first: they are quick to read, and a complex one makes the matrix complex. */
static bool load(const arguments *command, input_files *files, linear_system *system) {
    if (!open_part(command, arguments_rhs_file(command), &files->rhs, system) ||
        !open_part(command, arguments_guess_file(command), &files->guess, system) ||
        !open_part(command, command->schur, &files->schur, system) ||
        (command->null_space &&
         !succeeded(krill_file_open_table(&files->null_space, command->null_space))))
        return false;
    if (krill_file_type(files->null_space) == KRILL_COMPLEX128) system->type = KRILL_COMPLEX128;
    const bool loaded =
        !command->replay && model_problem_is_named(command->matrix)
            ? load_model(command, system)
            : load_matrix(command, &files->matrix, system) && settle_triangle(command, system);
    if (!loaded || command->info) return loaded;
    return check_solvable(command->matrix, system) && compress_rows(system) &&
           load_vectors(command, files, system) && load_structure(command, files, system);
}

bool linear_system_load(const arguments *command, linear_system *system) {
    *system = (linear_system){.type = KRILL_REAL64};
    input_files files = {0};
    const bool loaded = load(command, &files, system);
    krill_file_close(&files.matrix);
    krill_file_close(&files.rhs);
    krill_file_close(&files.guess);
    krill_file_close(&files.null_space);
    krill_file_close(&files.schur);
    return loaded && (!command->single || command->info || make_single(system));
}
