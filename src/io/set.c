#include "src/io/set.h"

#include "src/io/failure.h"
#include "src/runtime/array.h"

#include <stdio.h>
#include <stdlib.h>

/* Rises when a reader of the old format would solve another system, not for a new comment line. */
enum { FORMAT_VERSION = 1 };

/* In the order in which they take their names. */
enum { MATRIX, RHS, GUESS, NULL_SPACE, MODES, COORDINATES, NODES, FIELDS, SCHUR, OPTIONS, MEMBERS };
static const char *const suffixes[MEMBERS] = {".mtx",       "_b.mtx",   "_x.mtx",     "_null.mtx",
                                              "_modes.mtx", "_xyz.mtx", "_nodes.mtx", "_fields.mtx",
                                              "_schur.mtx", ".options"};

typedef struct member {
    char path[PATH_MAX];
    krill_output_file output;
    bool is_open;
} member;

static bool belongs(const krill_file_set *set, int which) {
    if (which == MODES) return set->near_null_space.extent[1] > 0;
    if (which == COORDINATES) return set->coordinates.extent[1] > 0;
    if (which == NODES) return set->nodes.extent[1] > 0;
    if (which == FIELDS) return set->fields.extent[1] > 0;
    if (which == SCHUR) return set->schur.rows > 0;
    return which != NULL_SPACE || set->null_vectors > 0;
}

static krill_status print_options(krill_output_file *output, const krill_file_set *set) {
    KRILL_TRY(krill_output_print(output, "# Krill system, format %d\n", FORMAT_VERSION));
    KRILL_TRY(krill_output_print(output, "# version: %s\n", krill_version()));
    KRILL_TRY(krill_output_print(output, "# backend: %s\n", set->backend));
    KRILL_TRY(krill_output_print(output, "# precision: %s\n",
                                 krill_is_single(set->values.type) ? "single" : "double"));
    KRILL_TRY(krill_output_print(output, "# files:"));
    for (int which = 0; which < OPTIONS; which++)
        if (belongs(set, which)) KRILL_TRY(krill_output_print(output, " %s", suffixes[which]));
    if (set->note) KRILL_TRY(krill_output_print(output, "\n# note: %s", set->note));
    return krill_output_print(output, "\n%s", set->options);
}

static krill_file_matrix dense(int64_t rows, int64_t cols, const krill_array *values) {
    return (krill_file_matrix){
        .rows = rows, .cols = cols, .entries = rows * cols, .values = values};
}

static krill_status print_member(krill_output_file *output, const krill_file_set *set, int which) {
    const int64_t n = set->rows;
    const krill_array *modes = &set->near_null_space, *places = &set->coordinates;
    const krill_file_matrix matrices[OPTIONS] = {
        [MATRIX] = {n, n, set->entries, 0, &set->row_start, &set->columns, &set->values},
        [RHS] = dense(n, 1, &set->b),
        [GUESS] = dense(n, 1, &set->x),
        [NULL_SPACE] = dense(n, set->null_vectors, &set->null_space),
        [MODES] = dense(modes->extent[0], modes->extent[1], modes),
        [COORDINATES] = dense(places->extent[0], places->extent[1], places),
        [NODES] = dense(n, 2, &set->nodes),
        [FIELDS] = dense(n, 1, &set->fields),
        [SCHUR] = set->schur};
    return which == OPTIONS ? print_options(output, set)
                            : krill_print_matrix(output, &matrices[which]);
}

static krill_status located(krill_status status, const member *file) {
    if (status != KRILL_SUCCESS) krill_locate_message(file->path, 0);
    return status;
}

static krill_status draft(member *file, const char *prefix, const krill_file_set *set, int which) {
    if (snprintf(file->path, sizeof file->path, "%s%s", prefix, suffixes[which]) >= PATH_MAX)
        return KRILL_FAIL(KRILL_ERROR_FILE, "the prefix is too long for the name of a file");
    file->is_open = true;
    krill_status status = krill_output_open(&file->output, file->path);
    if (status == KRILL_SUCCESS) status = print_member(&file->output, set, which);
    return located(krill_output_finish(&file->output, status), file);
}

/* Several files cannot take their names at once. So the options file, without which there is no
 * replay, is the first to go and the last to come. */
static krill_status draft_all(member *files, const char *prefix, const krill_file_set *set) {
    for (int which = 0; which < MEMBERS; which++)
        if (belongs(set, which)) KRILL_TRY(draft(&files[which], prefix, set, which));
    return located(krill_output_remove_old(&files[OPTIONS].output), &files[OPTIONS]);
}

krill_status krill_write_file_set(const char *prefix, const krill_file_set *set) {
    member *files = calloc(MEMBERS, sizeof *files);
    if (!files) return KRILL_FAIL(KRILL_ERROR_MEMORY, "no memory for the names of the files");
    krill_status status = draft_all(files, prefix, set);
    for (member *file = files; file < files + MEMBERS; file++) {
        if (!file->is_open) continue;
        const krill_status closed = krill_output_close(&file->output, status);
        if (status == KRILL_SUCCESS) status = located(closed, file);
    }
    free(files);
    return status;
}
