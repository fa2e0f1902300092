#include "src/io/scanner.h"

#include <limits.h>
#include <math.h>
#include <string.h>

/* Spreadsheets add semicolons and quotes, and DOS a last Ctrl-Z. C2 A0 is the no-break space of
 * text that was copied from a web page. */
static const bool separators[UCHAR_MAX + 1] = {
    [' '] = true, ['\t'] = true, ['\f'] = true, [';'] = true,
    ['"'] = true, [0x1a] = true, [0xc2] = true, [0xa0] = true};

static bool is_separator(char c, bool commas) {
    return separators[(unsigned char)c] || (c == ',' && commas);
}

static bool ends_word(const krill_scanner *scanner, char c) {
    return c == '\0' || is_separator(c, scanner->commas);
}

const char *krill_skip_separators(const char *text, bool commas) {
    while (is_separator(*text, commas)) text++;
    return text;
}

static void move_past(krill_scanner *scanner, const char *at) {
    scanner->at = krill_skip_separators(at, scanner->commas);
}

void krill_scan_separators(krill_scanner *scanner) {
    move_past(scanner, scanner->at);
}

size_t krill_scan_word_length(const krill_scanner *scanner) {
    size_t length = 0;
    while (!ends_word(scanner, scanner->at[length])) length++;
    return length;
}

krill_excerpt krill_scan_excerpt(const krill_scanner *scanner) {
    return krill_excerpt_of(scanner->at, krill_scan_word_length(scanner));
}

void krill_scan_skip_word(krill_scanner *scanner) {
    move_past(scanner, scanner->at + krill_scan_word_length(scanner));
}

bool krill_scan_word(krill_scanner *scanner, const char *word) {
    if (krill_scan_word_length(scanner) != strlen(word) || !krill_starts_with(scanner->at, word))
        return false;
    krill_scan_skip_word(scanner);
    return true;
}

krill_status krill_scan_line(krill_scanner *scanner) {
    do {
        KRILL_TRY(krill_input_line(scanner->input, &scanner->line));
        scanner->at = scanner->line;
        if (!scanner->at) break;
        move_past(scanner, scanner->at);
    } while (krill_scan_line_done(scanner));
    return KRILL_SUCCESS;
}

krill_status krill_scan_end_of_line(const krill_scanner *scanner, const char *after) {
    if (krill_scan_line_done(scanner)) return KRILL_SUCCESS;
    return KRILL_MALFORMED("unexpected '%s' after %s", krill_scan_excerpt(scanner).text, after);
}

static krill_status refuse_word(const krill_scanner *scanner, const char *name,
                                const char *wanted) {
    if (krill_scan_line_done(scanner)) return KRILL_MALFORMED("the %s is missing", name);
    const krill_excerpt word = krill_scan_excerpt(scanner);
    const char *advice = strstr(word.text, "\\x") ? "; digits and signs must be plain ASCII" : "";
    if (strchr(word.text, ','))
        advice =
            "; write numbers with a decimal point and no commas, and separate them with blanks";
    return KRILL_MALFORMED("the %s '%s' is not %s%s", name, word.text, wanted, advice);
}

krill_status krill_scan_count(krill_scanner *scanner, const char *name, int64_t *count) {
    double value = 0;
    const char *end = krill_read_decimal(scanner->at, &value);
    if (!end || !ends_word(scanner, *end) || value != floor(value) || value < 0)
        return refuse_word(scanner, name, "a whole number without a sign");
    if (value > (double)KRILL_MAX_COUNT)
        return KRILL_FAIL(KRILL_ERROR_TOO_LARGE, "the %s %s is too large", name,
                          krill_scan_excerpt(scanner).text);
    *count = (int64_t)value;
    move_past(scanner, end);
    return KRILL_SUCCESS;
}

krill_status krill_scan_dimension(krill_scanner *scanner, const char *name, int64_t *size) {
    KRILL_TRY(krill_scan_count(scanner, name, size));
    return krill_contents_check_dimension(name, *size);
}

krill_status krill_scan_real(krill_scanner *scanner, const char *name, double *value) {
    const char *end = krill_read_decimal(scanner->at, value);
    if (!end || !ends_word(scanner, *end))
        return refuse_word(scanner, name, "a number that double precision can hold");
    move_past(scanner, end);
    return KRILL_SUCCESS;
}

/* Reads a number between blanks, and then `closer`. Returns what follows, or null. */
static const char *read_part(const char *at, char closer, double *part) {
    at = krill_read_decimal(at + strspn(at, " "), part);
    if (!at) return NULL;
    at += strspn(at, " ");
    return *at == closer ? at + 1 : NULL;
}

krill_status krill_scan_complex(krill_scanner *scanner, krill_file_value *value) {
    if (*scanner->at != '(') {
        KRILL_TRY(krill_scan_real(scanner, "real part", &value->real));
        return krill_scan_real(scanner, "imaginary part", &value->imag);
    }
    const char *end = read_part(scanner->at + 1, ',', &value->real);
    if (end) end = read_part(end, ')', &value->imag);
    if (!end)
        return KRILL_MALFORMED("the value '%s' is not of the form (real, imaginary)",
                               krill_excerpt_of(scanner->at, strlen(scanner->at)).text);
    move_past(scanner, end);
    return KRILL_SUCCESS;
}
