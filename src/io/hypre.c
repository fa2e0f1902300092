/* A part of a matrix is a line "first_row last_row first_column last_column", and then a line
 * "row column value" for each entry. A part of a vector is "first last", and then "row value" for
 * each of those. Indices count through all parts, from where the first starts. */
#include "src/io/hypre.h"

#include <inttypes.h>
#include <math.h>

typedef struct range {
    int64_t first, count;
} range;

/* The shape of a line, whose words need not be sound. */
typedef struct shape {
    int32_t words, whole_words; /* the second counts those from the start */
    double first;
} shape;

/* Of the next line that is not blank or a comment. Moves past it. */
static shape next_shape(const char **text) {
    shape line = {0};
    const char *at = *text;
    while (*at && line.words == 0) {
        for (at = krill_skip_separators(at, false); !strchr("%\r\n", *at); line.words++) {
            double number = 0;
            const char *end = at + strcspn(at, " \t;\"\r\n");
            const bool is_whole = krill_read_decimal(at, &number) == end && number == floor(number);
            line.whole_words += is_whole && line.whole_words == line.words;
            if (line.words == 0) line.first = number;
            at = krill_skip_separators(end, false);
        }
        at += strcspn(at, "\r\n");
        at += strspn(at, "\r\n");
    }
    *text = at;
    return line;
}

static bool is_header(shape line, int32_t words) {
    return line.words == words && line.whole_words == words;
}

krill_ij_form krill_ij_form_of(const char *text, bool is_named) {
    /* A comment above the first line could be a Matrix Market banner. */
    if (text[strcspn(text, "%0123456789")] == '%') return KRILL_NOT_IJ;
    const shape first = next_shape(&text);
    shape next = next_shape(&text);
    /* Ranks with no rows write a header alone. */
    while (is_header(first, 4) && is_header(next, 4)) next = next_shape(&text);
    const bool has_entry = (next.words == 3 || next.words == 5) && next.whole_words >= 2;
    if (is_header(first, 4) && (is_named || has_entry)) return KRILL_IJ_MATRIX;
    if (is_header(first, 2) && (is_named || (next.words >= 2 && next.first == first.first)))
        return KRILL_IJ_VECTOR;
    if (!is_header(first, 1) || !is_header(next, 2)) return KRILL_NOT_IJ;
    return is_named || next_shape(&text).first == next.first ? KRILL_IJ_SIZED_VECTOR : KRILL_NOT_IJ;
}

/* An empty range that starts at 0 ends at -1. */
static krill_status scan_index(krill_scanner *scanner, const char *name, int64_t *index) {
    const bool is_negative = scanner->at[0] == '-' && krill_is_digit(scanner->at[1]);
    scanner->at += is_negative;
    KRILL_TRY(krill_scan_count(scanner, name, index));
    if (is_negative) *index = -*index;
    return KRILL_SUCCESS;
}

/* The range must go on from the `*size` rows or columns of the earlier parts, and adds to them. */
static krill_status read_range(krill_scanner *scanner, const krill_ij_reading *reading,
                               const char *what, int64_t *origin, int64_t *size, range *found) {
    int64_t last = 0;
    KRILL_TRY(scan_index(scanner, "first index of the part", &found->first));
    KRILL_TRY(scan_index(scanner, "last index of the part", &last));
    found->count = last - found->first + (reading->form != KRILL_IJ_SIZED_VECTOR);
    if (found->count < 0)
        return KRILL_MALFORMED("the part's %s end at %" PRId64 ", before their start at %" PRId64,
                               what, last, found->first);
    if (reading->parts == 0) *origin = found->first;
    if (found->first != *origin + *size)
        return KRILL_MALFORMED("the part's %s start at %" PRId64 ", but the next must be %" PRId64
                               ": a part is missing, out of order, or left from another run",
                               what, found->first, *origin + *size);
    *size += found->count;
    return krill_contents_check_dimension(*what == 'r' ? "number of rows" : "number of columns",
                                          *size);
}

static krill_status need_line(krill_scanner *scanner, const char *what) {
    KRILL_TRY(krill_scan_line(scanner));
    return scanner->at ? KRILL_SUCCESS : KRILL_MALFORMED("the part ends before %s", what);
}

static krill_status read_header(krill_scanner *scanner, krill_ij_reading *reading, krill_file *file,
                                range *rows) {
    range columns;
    if (reading->form == KRILL_IJ_SIZED_VECTOR) {
        KRILL_TRY(krill_scan_dimension(scanner, "length of the vector", &reading->declared_rows));
        KRILL_TRY(krill_scan_end_of_line(scanner, "the length of the vector"));
        KRILL_TRY(need_line(scanner, "its range of rows"));
    }
    KRILL_TRY(read_range(scanner, reading, "rows", &reading->first_row, &file->rows, rows));
    if (reading->form == KRILL_IJ_MATRIX)
        KRILL_TRY(
            read_range(scanner, reading, "columns", &reading->first_column, &file->cols, &columns));
    reading->parts++;
    return krill_scan_end_of_line(scanner, "the part's header");
}

/* A complex value is "real , imaginary", and the file's first value shows whether all are. */
static krill_status read_value(krill_scanner *scanner, krill_file *file) {
    krill_file_value value = {0, 0};
    KRILL_TRY(krill_scan_real(scanner, "value", &value.real));
    const bool has_comma = krill_scan_word(scanner, ",");
    if (file->values.count == 0) file->is_complex = has_comma;
    if (has_comma != file->is_complex)
        return KRILL_MALFORMED("the value is %s, unlike the first", has_comma ? "complex" : "real");
    if (has_comma) KRILL_TRY(krill_scan_real(scanner, "imaginary part", &value.imag));
    KRILL_TRY(krill_scan_end_of_line(scanner, "the value"));
    return krill_contents_add_value(file, value);
}

static krill_status read_entry(krill_scanner *scanner, krill_ij_reading *reading, range rows,
                               krill_file *file) {
    int64_t row = 0, column = 0;
    KRILL_TRY(scan_index(scanner, "row index", &row));
    KRILL_TRY(scan_index(scanner, "column index", &column));
    if (row < rows.first || row >= rows.first + rows.count)
        return KRILL_MALFORMED("row %" PRId64 " is outside the part's rows, %" PRId64
                               " to %" PRId64,
                               row, rows.first, rows.first + rows.count - 1);
    if (column < reading->first_column)
        return KRILL_MALFORMED("column %" PRId64 " comes before the first, which is %" PRId64
                               "; if this is a later part, give the name without its number",
                               column, reading->first_column);
    column -= reading->first_column;
    KRILL_TRY(krill_contents_check_dimension("number of columns", column + 1));
    if (file->positions.count == 0 || column > reading->last_column) reading->last_column = column;
    KRILL_TRY(
        krill_contents_add_position(file, row - reading->first_row, column, scanner->input->line));
    return read_value(scanner, file);
}

/* Each of the next two leaves the scanner at the line after the part. */
static krill_status read_entries(krill_scanner *scanner, krill_ij_reading *reading, range rows,
                                 krill_file *file) {
    for (;;) {
        KRILL_TRY(krill_scan_line(scanner));
        if (!scanner->at) return KRILL_SUCCESS;
        /* No entry is four whole numbers, and hypre writes no value without a point. */
        const char *line = scanner->at;
        if (!strchr(line, '.') && is_header(next_shape(&line), 4)) return KRILL_SUCCESS;
        KRILL_TRY(read_entry(scanner, reading, rows, file));
    }
}

static krill_status read_elements(krill_scanner *scanner, range rows, krill_file *file) {
    for (int64_t due = rows.first, row = 0; due < rows.first + rows.count; due++) {
        KRILL_TRY(need_line(scanner, "its last element"));
        KRILL_TRY(scan_index(scanner, "row index", &row));
        if (row != due)
            return KRILL_MALFORMED("element %" PRId64 " stands where %" PRId64 " is due", row, due);
        KRILL_TRY(read_value(scanner, file));
    }
    return krill_scan_line(scanner);
}

krill_status krill_read_ij_parts(krill_scanner *scanner, krill_ij_reading *reading,
                                 krill_file *file) {
    scanner->commas = false;
    file->entries_per_line = 1;
    file->is_dense = reading->form != KRILL_IJ_MATRIX;
    if (file->is_dense) file->cols = 1;
    KRILL_TRY(need_line(scanner, "its header"));
    while (scanner->at) {
        range rows;
        KRILL_TRY(read_header(scanner, reading, file, &rows));
        KRILL_TRY(file->is_dense ? read_elements(scanner, rows, file)
                                 : read_entries(scanner, reading, rows, file));
    }
    return KRILL_SUCCESS;
}

krill_status krill_check_ij_whole(const krill_ij_reading *reading, const krill_file *file) {
    if (file->positions.count > 0 && reading->last_column >= file->cols)
        return KRILL_MALFORMED("an entry is in column %" PRId64 ", but the %" PRId64
                               " part%s found end%s at column %" PRId64 ": is a later one missing?",
                               reading->last_column + reading->first_column, reading->parts,
                               reading->parts == 1 ? "" : "s", reading->parts == 1 ? "s" : "",
                               file->cols - 1 + reading->first_column);
    if (reading->form == KRILL_IJ_SIZED_VECTOR && reading->declared_rows != file->rows)
        return KRILL_MALFORMED("the parts hold %" PRId64 " of the vector's %" PRId64 " elements",
                               file->rows, reading->declared_rows);
    return KRILL_SUCCESS;
}
