/* A file is a series of objects, in big-endian words of 4 or 8 bytes:
 *
 *   matrix   class, rows, columns, entries; each row's length; the columns, from 0; the values
 *   dense    class, rows, columns, -1; the values, row after row
 *   vector   class, length; the values
 *
 * Nothing records the size of a value. It shows only in where the next object, or the end, comes.
 */
#include "src/io/petsc.h"

#include "src/io/scanner.h"

#include <inttypes.h>

enum {
    FIRST_CLASS = 1211211,
    VECTOR_CLASS = 1211214,
    MATRIX_CLASS = 1211216,
    LAST_CLASS = 1211311,
    DENSE_ENTRIES = -1,
    PIECE_BYTES = KRILL_CHUNK_BYTES / 2
};

typedef struct reader {
    krill_input *input;
    int32_t word_bytes;
    int32_t value_bytes; /* 4, 8, or 16 for a complex value; 0 until one has been read */
    krill_file *matrix, *vectors;
    bool has_matrix;
} reader;

static uint64_t big_endian(const char *bytes, int32_t count) {
    uint64_t word = 0;
    for (int32_t k = 0; k < count; k++) word = word << 8 | (unsigned char)bytes[k];
    return word;
}

static bool has_class(const krill_input *input, int32_t word_bytes) {
    if (input->end - input->next < word_bytes) return false;
    const uint64_t word = big_endian(input->next, word_bytes);
    return word >= FIRST_CLASS && word <= LAST_CLASS;
}

bool krill_is_petsc_binary(const krill_input *input) {
    return input->encoding == KRILL_ENCODING_BYTES && (has_class(input, 4) || has_class(input, 8));
}

static krill_status need(reader *r, int64_t bytes, const char *what) {
    KRILL_TRY(krill_input_look(r->input, bytes));
    if (r->input->end - r->input->next >= bytes) return KRILL_SUCCESS;
    return KRILL_MALFORMED("the PETSc binary file ends inside %s", what);
}

static krill_status read_word(reader *r, const char *what, int64_t *word) {
    KRILL_TRY(need(r, r->word_bytes, what));
    const uint64_t bits = big_endian(r->input->next, r->word_bytes);
    *word = r->word_bytes == 4 ? (int32_t)(uint32_t)bits : (int64_t)bits;
    r->input->next += r->word_bytes;
    return KRILL_SUCCESS;
}

static krill_status read_dimension(reader *r, const char *name, int64_t *size) {
    KRILL_TRY(read_word(r, "a header", size));
    if (*size < 0) return KRILL_MALFORMED("the %s %" PRId64 " is negative", name, *size);
    return krill_contents_check_dimension(name, *size);
}

/* Brings `raw` up to `total` bytes, in pieces, so that memory follows what is really there. */
static krill_status read_bytes(reader *r, int64_t total, const char *what, krill_list *raw) {
    while (raw->count < total) {
        const int64_t piece = total - raw->count < PIECE_BYTES ? total - raw->count : PIECE_BYTES;
        KRILL_TRY(need(r, piece, what));
        KRILL_TRY(krill_list_reserve(raw, raw->count + piece, 1));
        memcpy((char *)raw->items + raw->count, r->input->next, (size_t)piece);
        raw->count += piece;
        r->input->next += piece;
    }
    return KRILL_SUCCESS;
}

static krill_status read_raw_values(reader *r, int64_t count, const char *what, krill_list *raw) {
    for (int32_t bytes = r->value_bytes ? r->value_bytes : 4; bytes <= 16; bytes *= 2) {
        KRILL_TRY(read_bytes(r, count * bytes, what, raw));
        KRILL_TRY(krill_input_look(r->input, r->word_bytes));
        if (r->input->next == r->input->end || has_class(r->input, r->word_bytes)) {
            if (count > 0) r->value_bytes = bytes;
            return KRILL_SUCCESS;
        }
        if (r->value_bytes) break;
    }
    return KRILL_MALFORMED("no PETSc object follows %s: the file is damaged, or its values are of "
                           "quadruple precision",
                           what);
}

static double part_at(const char *bytes, int32_t size) {
    const uint64_t bits = big_endian(bytes, size);
    const uint32_t short_bits = (uint32_t)bits;
    double whole = 0;
    float single = 0;
    memcpy(&whole, &bits, sizeof whole);
    memcpy(&single, &short_bits, sizeof single);
    return size == 4 ? single : whole;
}

/* The file has `rows` by `cols` values row after row, and they are added column after column. */
static krill_status read_values(reader *r, int64_t rows, int64_t cols, const char *what,
                                krill_file *file) {
    if (rows * cols > KRILL_MAX_COUNT)
        return KRILL_FAIL(KRILL_ERROR_TOO_LARGE, "the number of entries %" PRId64 " is too large",
                          rows * cols);
    krill_list raw = {0};
    krill_status status = read_raw_values(r, rows * cols, what, &raw);
    const int32_t bytes = r->value_bytes;
    file->is_complex = bytes == 16;
    for (int64_t k = 0; k < rows * cols && status == KRILL_SUCCESS; k++) {
        const char *at = (const char *)raw.items + (k % rows * cols + k / rows) * bytes;
        status = krill_contents_add_value(
            file, file->is_complex ? (krill_file_value){part_at(at, 8), part_at(at + 8, 8)}
                                   : (krill_file_value){part_at(at, bytes), 0});
    }
    free(raw.items);
    return status;
}

static krill_status read_row_lengths(reader *r, int64_t entries, krill_list *lengths) {
    int64_t total = 0;
    for (int64_t row = 0, length = 0; row < r->matrix->rows; row++, total += length) {
        KRILL_TRY(read_word(r, "the matrix's row lengths", &length));
        if (length < 0 || length > entries - total)
            return KRILL_MALFORMED("row %" PRId64 " has %" PRId64 " entries, where %" PRId64
                                   " are left of those in the header",
                                   row + 1, length, entries - total);
        KRILL_TRY(krill_list_append(lengths, &length, sizeof length));
    }
    if (total == entries) return KRILL_SUCCESS;
    return KRILL_MALFORMED("the rows have %" PRId64 " entries, but the header says %" PRId64, total,
                           entries);
}

static krill_status read_columns(reader *r, const int64_t *lengths) {
    krill_file *file = r->matrix;
    for (int64_t row = 0; row < file->rows; row++)
        for (int64_t k = 0, column = 0; k < lengths[row]; k++) {
            KRILL_TRY(read_word(r, "the matrix's columns", &column));
            if (column < 0 || column >= file->cols)
                return KRILL_MALFORMED("row %" PRId64 " has the column index %" PRId64
                                       ", which is outside 0 to %" PRId64,
                                       row + 1, column, file->cols - 1);
            KRILL_TRY(krill_contents_add_position(file, row, column, 0));
        }
    return KRILL_SUCCESS;
}

static krill_status read_matrix(reader *r) {
    static const char values[] = "the matrix's values";
    krill_file *file = r->matrix;
    int64_t entries = 0;
    r->has_matrix = true;
    KRILL_TRY(read_dimension(r, "number of rows", &file->rows));
    KRILL_TRY(read_dimension(r, "number of columns", &file->cols));
    KRILL_TRY(read_word(r, "a header", &entries));
    file->is_dense = entries == DENSE_ENTRIES;
    if (file->is_dense) return read_values(r, file->rows, file->cols, values, file);
    if (entries < 0 || entries > KRILL_MAX_COUNT)
        return KRILL_FAIL(entries < 0 ? KRILL_ERROR_FORMAT : KRILL_ERROR_TOO_LARGE,
                          "the number of entries %" PRId64 " is %s", entries,
                          entries < 0 ? "negative" : "too large");
    krill_list lengths = {0};
    krill_status status = read_row_lengths(r, entries, &lengths);
    if (status == KRILL_SUCCESS) status = read_columns(r, lengths.items);
    free(lengths.items);
    return status == KRILL_SUCCESS ? read_values(r, entries, 1, values, file) : status;
}

/* With a matrix, a vector of another length belongs to something else, and ends the system. */
static krill_status read_vector(reader *r, bool *belongs) {
    krill_file *vectors = r->vectors;
    int64_t length = 0;
    KRILL_TRY(read_dimension(r, "length of a vector", &length));
    *belongs = !r->has_matrix || length == r->matrix->rows;
    if (!*belongs) return KRILL_SUCCESS;
    if (vectors->cols > 0 && length != vectors->rows)
        return KRILL_MALFORMED("vector %" PRId64 " has %" PRId64
                               " elements, and those before it %" PRId64,
                               vectors->cols + 1, length, vectors->rows);
    vectors->rows = length;
    KRILL_TRY(krill_contents_check_dimension("number of vectors", ++vectors->cols));
    return read_values(r, length, 1, "a vector", vectors);
}

static krill_status read_objects(reader *r) {
    for (bool belongs = true; belongs && r->input->next < r->input->end;) {
        int64_t class_number = 0;
        KRILL_TRY(read_word(r, "a header", &class_number));
        if (class_number == VECTOR_CLASS)
            KRILL_TRY(read_vector(r, &belongs));
        else if (class_number == MATRIX_CLASS && !r->has_matrix)
            KRILL_TRY(read_matrix(r));
        else if (r->has_matrix || r->vectors->cols > 0)
            belongs = false;
        else
            return KRILL_MALFORMED("the PETSc binary file starts with an object of class %" PRId64
                                   ", which is neither a matrix nor a vector",
                                   class_number);
    }
    if (!r->has_matrix || r->vectors->cols == 0 || r->vectors->rows == r->matrix->rows)
        return KRILL_SUCCESS;
    return KRILL_MALFORMED("the matrix has %" PRId64 " rows, and the vector before it %" PRId64,
                           r->matrix->rows, r->vectors->rows);
}

krill_status krill_read_petsc_binary(krill_input *input, krill_file *file) {
    krill_file *vectors = file->vectors[KRILL_FILE_RHS] = calloc(1, sizeof *vectors);
    if (!vectors) return KRILL_FAIL(KRILL_ERROR_MEMORY, "no memory for a file's vectors");
    vectors->is_dense = true;
    reader r = {input, has_class(input, 4) ? 4 : 8, 0, file, vectors, false};
    KRILL_TRY(read_objects(&r));
    file->is_complex = vectors->is_complex = r.value_bytes == 16;
    if (r.has_matrix && vectors->cols > 0) return KRILL_SUCCESS;
    file->vectors[KRILL_FILE_RHS] = NULL;
    if (!r.has_matrix) *file = *vectors;
    free(vectors);
    return KRILL_SUCCESS;
}
