#include "src/io/matrix_market.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef enum field { FIELD_REAL, FIELD_INTEGER, FIELD_COMPLEX, FIELD_PATTERN } field;

typedef struct reader {
    krill_scanner *scanner;
    krill_file *file;
    int is_vector, is_array;
    field field;
    int64_t declared;         /* stored entries */
    int64_t appended_vectors; /* Lis puts b and x after the entries */
    int64_t size_line;
} reader;

/* The words allowed at one place of the banner. Unused choices are null. */
typedef struct banner_word {
    const char *name, *listed;
    struct {
        const char *word;
        int meaning;
    } choices[7];
} banner_word;

static const banner_word objects = {"object", "matrix or vector", {{"matrix", 0}, {"vector", 1}}};
static const banner_word formats = {
    "format", "coordinate or array", {{"coordinate", 0}, {"array", 1}}};
static const banner_word fields = {"field",
                                   "real, integer, complex or pattern",
                                   {{"real", FIELD_REAL},
                                    {"double", FIELD_REAL},
                                    {"integer", FIELD_INTEGER},
                                    {"unsigned-integer", FIELD_INTEGER},
                                    {"complex", FIELD_COMPLEX},
                                    {"pattern", FIELD_PATTERN}}};
static const banner_word symmetries = {"symmetry",
                                       "general, symmetric, skew-symmetric or hermitian",
                                       {{"general", KRILL_GENERAL},
                                        {"symmetric", KRILL_SYMMETRIC},
                                        {"skew-symmetric", KRILL_SKEW_SYMMETRIC},
                                        {"hermitian", KRILL_HERMITIAN}}};

static krill_status choose(krill_scanner *scanner, const banner_word *place, int *meaning) {
    for (int k = 0; place->choices[k].word; k++) {
        *meaning = place->choices[k].meaning;
        if (krill_scan_word(scanner, place->choices[k].word)) return KRILL_SUCCESS;
    }
    if (krill_scan_line_done(scanner))
        return KRILL_MALFORMED("the banner lacks the %s: %s", place->name, place->listed);
    return KRILL_MALFORMED("the banner's %s is '%s' but must be %s", place->name,
                           krill_scan_excerpt(scanner).text, place->listed);
}

static krill_status read_banner(reader *r) {
    int kind = 0, symmetry = 0;
    KRILL_TRY(choose(r->scanner, &objects, &r->is_vector));
    KRILL_TRY(choose(r->scanner, &formats, &r->is_array));
    KRILL_TRY(choose(r->scanner, &fields, &kind));
    KRILL_TRY(choose(r->scanner, &symmetries, &symmetry));
    r->field = (field)kind;
    r->file->is_complex = r->field == FIELD_COMPLEX;
    r->file->symmetry = (krill_symmetry)symmetry;
    if (r->field == FIELD_PATTERN && (r->is_array || symmetry == KRILL_SKEW_SYMMETRIC))
        return KRILL_MALFORMED("a pattern has no values, so it cannot be %s",
                               r->is_array ? "an array" : "skew-symmetric");
    return krill_scan_end_of_line(r->scanner, "the banner");
}

/* Lis ends the size line with two flags, which say whether b and x follow. */
static krill_status read_vector_flags(reader *r) {
    int64_t has_b = 0, has_x = 0;
    if (krill_scan_count(r->scanner, "flag", &has_b) != KRILL_SUCCESS ||
        krill_scan_count(r->scanner, "flag", &has_x) != KRILL_SUCCESS || has_b > 1 || has_x > 1)
        return KRILL_MALFORMED("the size line must give the rows, the columns and the entries");
    r->appended_vectors = has_b + has_x;
    return KRILL_SUCCESS;
}

/* The first row that an array file stores of a column. */
static int64_t first_stored_row(const krill_file *file, int64_t column) {
    if (file->symmetry == KRILL_GENERAL) return 0;
    return column + (file->symmetry == KRILL_SKEW_SYMMETRIC);
}

static krill_status read_entry_count(reader *r) {
    const krill_file *file = r->file;
    /* Lis gives a coordinate vector no count, and lists all its elements. */
    if (r->is_array || (r->is_vector && krill_scan_line_done(r->scanner))) {
        const int64_t longest = file->rows - first_stored_row(file, 0);
        r->declared =
            file->symmetry == KRILL_GENERAL ? file->rows * file->cols : longest * (longest + 1) / 2;
        return krill_scan_end_of_line(r->scanner,
                                      "the size of an array, which has no number of entries");
    }
    KRILL_TRY(krill_scan_count(r->scanner, "number of entries", &r->declared));
    if (!r->is_vector && !krill_scan_line_done(r->scanner)) KRILL_TRY(read_vector_flags(r));
    return krill_scan_end_of_line(r->scanner, "the sizes");
}

static krill_status read_sizes(reader *r) {
    krill_file *file = r->file;
    KRILL_TRY(krill_scan_line(r->scanner));
    if (!r->scanner->at) return KRILL_MALFORMED("the file ends before its size line");
    r->size_line = r->scanner->input->line;
    /* A comma could be a decimal mark, except in a file whose sizes are separated by commas. */
    r->scanner->commas = r->scanner->at[strcspn(r->scanner->at, ",%")] == ',';
    KRILL_TRY(krill_scan_dimension(r->scanner, "number of rows", &file->rows));
    file->cols = 1;
    if (!r->is_vector)
        KRILL_TRY(krill_scan_dimension(r->scanner, "number of columns", &file->cols));
    KRILL_TRY(krill_contents_check_shape(file));
    file->is_dense = r->is_array && file->symmetry == KRILL_GENERAL;
    file->entries_per_line = 1;
    return read_entry_count(r);
}

static krill_status read_index(reader *r, const char *name, int64_t size, int64_t *index) {
    KRILL_TRY(krill_scan_count(r->scanner, name, index));
    if (*index < 1 || *index > size)
        return KRILL_MALFORMED("the %s %" PRId64 " is outside 1 to %" PRId64 "%s", name, *index,
                               size, *index == 0 ? "; Matrix Market counts from 1" : "");
    --*index;
    return KRILL_SUCCESS;
}

/* Reads the rest of an entry's line. */
static krill_status read_value(reader *r, krill_file_value *value) {
    *value = (krill_file_value){1, 0};
    if (r->field == FIELD_PATTERN)
        return krill_scan_end_of_line(r->scanner, "the indices of a pattern entry");
    if (r->field == FIELD_COMPLEX) {
        KRILL_TRY(krill_scan_complex(r->scanner, value));
        return krill_scan_end_of_line(r->scanner,
                                      "the complex value; each entry takes a line of its own");
    }
    KRILL_TRY(krill_scan_real(r->scanner, "value", &value->real));
    if (r->field == FIELD_INTEGER && value->real != floor(value->real))
        return KRILL_MALFORMED("the value is not a whole number, though the banner says integer");
    return krill_scan_end_of_line(r->scanner, "the real value; each entry takes a line of its own");
}

static krill_status start_line(reader *r, int64_t done, int64_t wanted, const char *what) {
    KRILL_TRY(krill_scan_line(r->scanner));
    if (r->scanner->at) return KRILL_SUCCESS;
    return KRILL_MALFORMED("the file ends after %" PRId64 " of the %" PRId64
                           " %s that line %" PRId64 " declares",
                           done, wanted, what, r->size_line);
}

/* In an array with a symmetry, *row and *column come in as those of the entry before. */
static krill_status read_entry(reader *r, int64_t *row, int64_t *column) {
    krill_file *file = r->file;
    KRILL_TRY(start_line(r, file->values.count, r->declared, "entries"));
    if (!r->is_array) {
        KRILL_TRY(read_index(r, "row index", file->rows, row));
        if (!r->is_vector) KRILL_TRY(read_index(r, "column index", file->cols, column));
    } else if (++*row == file->rows) {
        *row = first_stored_row(file, ++*column);
    }
    krill_file_value value;
    KRILL_TRY(read_value(r, &value));
    if (!file->is_dense)
        KRILL_TRY(krill_contents_add_position(file, *row, *column, r->scanner->input->line));
    return krill_contents_add_value(file, value);
}

static krill_status read_entries(reader *r) {
    int64_t row = first_stored_row(r->file, 0) - 1, column = 0;
    while (r->file->values.count < r->declared) KRILL_TRY(read_entry(r, &row, &column));
    return KRILL_SUCCESS;
}

/* They are checked, since a wrong number of entries would otherwise hide among them. */
static krill_status skip_appended_vectors(reader *r) {
    const int64_t elements = r->appended_vectors * r->file->rows;
    for (int64_t k = 0; k < elements; k++) {
        int64_t row = 0;
        krill_file_value value;
        KRILL_TRY(start_line(r, k, elements, "elements of appended vectors"));
        KRILL_TRY(read_index(r, "index in an appended vector", r->file->rows, &row));
        KRILL_TRY(read_value(r, &value));
    }
    return KRILL_SUCCESS;
}

krill_status krill_read_matrix_market(krill_scanner *scanner, krill_file *file) {
    reader r = {.scanner = scanner, .file = file};
    KRILL_TRY(read_banner(&r));
    KRILL_TRY(read_sizes(&r));
    KRILL_TRY(read_entries(&r));
    KRILL_TRY(skip_appended_vectors(&r));
    KRILL_TRY(krill_scan_line(scanner));
    if (!scanner->at) return KRILL_SUCCESS;
    return KRILL_MALFORMED("the file goes on past the %" PRId64 " entries that line %" PRId64
                           " declares",
                           r.declared, r.size_line);
}
