#include "src/io/table.h"

#include "src/io/column.h"

#include <inttypes.h>

/* A comma between digits is a decimal mark if something else also parts the line's numbers. */
static bool commas_separate(const char *at) {
    bool has_inner_comma = false, has_other_gap = false;
    for (krill_scanner words = {.at = at}; !krill_numbers_done(words.at);) {
        const char *word = words.at, *end = word + krill_scan_word_length(&words);
        krill_scan_skip_word(&words);
        for (const char *c = word + 1; c + 1 < end; c++)
            has_inner_comma |= *c == ',' && krill_is_digit(c[-1]) && krill_is_digit(c[1]);
        has_other_gap |=
            !krill_numbers_done(words.at) || memchr(end, '"', (size_t)(words.at - end));
    }
    return !(has_inner_comma && has_other_gap);
}

static krill_status read_row(krill_scanner *scanner, krill_list *by_rows) {
    scanner->commas = commas_separate(scanner->at);
    while (!krill_numbers_done(scanner->at)) {
        double number = 0;
        KRILL_TRY(krill_scan_real(scanner, "value", &number));
        KRILL_TRY(krill_list_append(by_rows, &number, sizeof number));
    }
    return KRILL_SUCCESS;
}

static krill_status read_rows(krill_scanner *scanner, krill_list *by_rows, krill_file *file) {
    while (scanner->at) {
        KRILL_TRY(read_row(scanner, by_rows));
        const int64_t length = by_rows->count - file->rows * file->cols;
        if (file->rows == 0) file->cols = length;
        if (length != file->cols)
            return KRILL_MALFORMED("the line has %" PRId64 " number%s, and the first row %" PRId64,
                                   length, length == 1 ? "" : "s", file->cols);
        KRILL_TRY(krill_contents_check_dimension("number of rows", ++file->rows));
        KRILL_TRY(krill_next_numbers(scanner));
    }
    return KRILL_SUCCESS;
}

krill_status krill_read_table(krill_scanner *scanner, krill_file *file) {
    if (*scanner->at == '(') return krill_read_column(scanner, file);
    krill_list by_rows = {0};
    file->is_dense = true;
    krill_status status = read_rows(scanner, &by_rows, file);
    const double *numbers = by_rows.items;
    for (int64_t k = 0; k < by_rows.count && status == KRILL_SUCCESS; k++)
        status = krill_contents_add_value(
            file, (krill_file_value){numbers[k % file->rows * file->cols + k / file->rows], 0});
    free(by_rows.items);
    return status;
}
