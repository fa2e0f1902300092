/* What krill-solve prints: messages, and results as a table or as one JSON object. */
#ifndef KRILL_TOOLS_KRILL_SOLVE_TEXT_H
#define KRILL_TOOLS_KRILL_SOLVE_TEXT_H

#include <krill.h>

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef enum exit_status { DONE = 0, NOT_CONVERGED = 1, BAD_INPUT = 2 } exit_status;

/* Whether `text`, which may be null, is `word`. */
static inline bool is(const char *text, const char *word) {
    return text && strcmp(text, word) == 0;
}

void print_message(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints to standard error, and yields false. */
#define FAILURE(...) (print_message(__VA_ARGS__), false)

/* Sends on what has been printed. Returns the errno value of the first write to standard output
 * that failed, or 0. Call it straight after printing, before anything else can change errno. */
int flush_output(void);

/* Formats into memory that the caller frees. Prints why and returns null if there is none. */
char *new_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed elements of a krill_type, which the caller frees; or null, with a message. */
void *allocate(int64_t count, int32_t type);

/* Whether a call of the library succeeded. Prints its message if not. */
static inline bool succeeded(krill_status status) {
    return status == KRILL_SUCCESS || FAILURE("%s", krill_message());
}

typedef struct record {
    FILE *stream;
    bool json, started;
    int key_width; /* in a table; 0 for the usual */
} record;

/* Null text is null in JSON, and "none" in a table. */
void record_text(record *out, const char *key, const char *text);
void record_flag(record *out, const char *key, bool flag);
void record_count(record *out, const char *key, int64_t count);

/* A table shows `digits` significant digits, and JSON all. */
void record_number(record *out, const char *key, double number, int digits);
void record_end(record *out);

#endif
