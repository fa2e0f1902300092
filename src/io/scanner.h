/* The words and numbers on the lines of a text file. A % starts a comment. */
#ifndef KRILL_SRC_IO_SCANNER_H
#define KRILL_SRC_IO_SCANNER_H

#include "src/io/contents.h"
#include "src/io/decimal.h"
#include "src/io/failure.h"
#include "src/io/input.h"

#define KRILL_MAX_COUNT (INT64_C(1) << 53)

typedef struct krill_scanner {
    krill_input *input;
    const char *line; /* the whole of the latest one */
    const char *at;   /* the next word of the line; null once the file has ended */
    bool commas;      /* commas separate words, as blanks always do */
} krill_scanner;

/* The first byte of `text` that separates no words. */
const char *krill_skip_separators(const char *text, bool commas);

/* Moves to the start of the next word, if `at` is not there already. */
void krill_scan_separators(krill_scanner *scanner);

/* The bytes in the word at `at`, and the word itself for a message. */
size_t krill_scan_word_length(const krill_scanner *scanner);
krill_excerpt krill_scan_excerpt(const krill_scanner *scanner);

/* Moves past that word if it is `word`, in any case. */
bool krill_scan_word(krill_scanner *scanner, const char *word);

/* Moves past it whatever it is. */
void krill_scan_skip_word(krill_scanner *scanner);

/* Whether only a comment, or nothing, is left of the line. */
static inline bool krill_scan_line_done(const krill_scanner *scanner) {
    return *scanner->at == '\0' || *scanner->at == '%';
}

/* Refuses anything else on the line. A message says what it comes `after`. */
krill_status krill_scan_end_of_line(const krill_scanner *scanner, const char *after);

/* Moves to the first word of the next line that has one. */
krill_status krill_scan_line(krill_scanner *scanner);

/* Each takes the next word, which a message calls `name`. A count is a whole number from 0 to
 * KRILL_MAX_COUNT, though it may be written as a real one, and a dimension is a count within the
 * limit on rows. A complex value is two words, or (real, imag). */
krill_status krill_scan_dimension(krill_scanner *scanner, const char *name, int64_t *size);
krill_status krill_scan_count(krill_scanner *scanner, const char *name, int64_t *count);
krill_status krill_scan_real(krill_scanner *scanner, const char *name, double *value);
krill_status krill_scan_complex(krill_scanner *scanner, krill_file_value *value);

#endif
