#include "src/io/column.h"

#include <string.h>

/* A # starts a comment here too, except in what a spreadsheet shows for a failed formula. */
static bool is_comment(const char *at) {
    if (*at != '#') return *at == '%';
    const size_t length = strspn(at, "#ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return at[length] != '!' && at[length] != '?' && !krill_starts_with(at, "#n/a");
}

/* Empty cells may follow the numbers. Any other comma could be a decimal mark. */
bool krill_numbers_done(const char *at) {
    at = krill_skip_separators(at, true);
    return *at == '\0' || is_comment(at);
}

/* Whether the word is a number, or what R or a spreadsheet writes for a missing one. */
static bool take_value(krill_scanner *scanner) {
    double number = 0;
    const char *end = krill_read_decimal(scanner->at, &number);
    const bool is_number = end == scanner->at + krill_scan_word_length(scanner);
    if (krill_scan_word(scanner, "na") || krill_scan_word(scanner, "n/a")) return true;
    krill_scan_skip_word(scanner);
    return is_number;
}

/* A title starts with a letter. One that ends with a number could be a damaged value. */
static bool is_title(krill_scanner *scanner, bool *ends_with_value) {
    const char *start = scanner->at;
    const bool title = krill_is_letter(*start) && !take_value(scanner);
    if (title) *ends_with_value = false;
    while (title && !krill_scan_line_done(scanner)) *ends_with_value = take_value(scanner);
    scanner->at = start;
    return title;
}

/* Moves to the next line that is not blank, or to the end. Unlike krill_scan_line it stops at
 * comments, and notes the "" that a table of one column has for an empty cell. */
static krill_status next_line(krill_scanner *scanner, bool *empty_cell) {
    do {
        KRILL_TRY(krill_input_line(scanner->input, &scanner->at));
        if (!scanner->at) break;
        *empty_cell |= strcmp(scanner->at, "\"\"") == 0;
        krill_scan_separators(scanner);
    } while (!*scanner->at);
    return KRILL_SUCCESS;
}

krill_status krill_find_banner(krill_scanner *scanner, bool *found) {
    bool doubtful_title = false;
    for (*found = false;;) {
        KRILL_TRY(next_line(scanner, &doubtful_title));
        if (!scanner->at)
            return KRILL_MALFORMED("this is not a Matrix Market, Harwell-Boeing or "
                                   "Rutherford-Boeing file, or a column of numbers%s",
                                   scanner->input->line == 0 ? ": it is empty" : "");
        if (!is_comment(scanner->at) && !is_title(scanner, &doubtful_title)) break;
        const bool like_banner = krill_starts_with(scanner->at, "%%matrix");
        scanner->at += strspn(scanner->at, "% ");
        *found = krill_scan_word(scanner, "matrixmarket");
        if (*found) return KRILL_SUCCESS;
        if (like_banner) return KRILL_MALFORMED("the banner must start with %%%%MatrixMarket");
    }
    if (!doubtful_title) return KRILL_SUCCESS;
    return KRILL_MALFORMED(
        "there is no Matrix Market banner or Harwell-Boeing header; and as the "
        "title of a vector, the line above could be a damaged value, since it is "
        "an empty cell or ends with a number: start a title with #");
}

static krill_status read_number(krill_scanner *scanner, krill_file *file) {
    krill_file_value value = {0, 0};
    if (file->is_complex && *scanner->at != '(')
        return KRILL_MALFORMED(
            "the value '%s' is not of the form (real, imaginary), as the first is",
            krill_scan_excerpt(scanner).text);
    const char *comma = memchr(scanner->at, ',', krill_scan_word_length(scanner));
    scanner->commas = comma && krill_numbers_done(comma);
    KRILL_TRY(file->is_complex ? krill_scan_complex(scanner, &value)
                               : krill_scan_real(scanner, "value", &value.real));
    scanner->commas = false;
    return krill_contents_add_value(file, value);
}

static krill_status refuse_table(void) {
    return KRILL_MALFORMED(
        "several columns of numbers need a %%%%MatrixMarket banner that says what they mean; a "
        "plain vector is one column or one row, with complex values as (real, imaginary)");
}

krill_status krill_next_numbers(krill_scanner *scanner) {
    do {
        bool empty_cell = false;
        KRILL_TRY(next_line(scanner, &empty_cell));
        if (scanner->at && empty_cell) return KRILL_MALFORMED("the cell above is empty");
    } while (scanner->at && krill_numbers_done(scanner->at));
    return KRILL_SUCCESS;
}

krill_status krill_read_column(krill_scanner *scanner, krill_file *file) {
    file->is_dense = true;
    file->is_complex = *scanner->at == '(';
    scanner->commas = false;
    while (!krill_numbers_done(scanner->at)) KRILL_TRY(read_number(scanner, file));
    const bool is_row = file->values.count > 1;
    for (;;) {
        KRILL_TRY(krill_next_numbers(scanner));
        if (!scanner->at) break;
        if (is_row) return refuse_table();
        KRILL_TRY(read_number(scanner, file));
        if (!krill_numbers_done(scanner->at)) return refuse_table();
        KRILL_TRY(krill_contents_check_dimension("number of rows", file->values.count));
    }
    file->rows = file->values.count;
    file->cols = 1;
    return KRILL_SUCCESS;
}
