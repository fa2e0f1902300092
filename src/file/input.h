/* A file as lines of text, whatever its compression, byte-order mark and line ends. */
#ifndef KRILL_SRC_FILE_INPUT_H
#define KRILL_SRC_FILE_INPUT_H

#include <krill/status.h>

#include <stdbool.h>
#include <stdint.h>
#include <zlib.h>

typedef enum krill_encoding {
    KRILL_ENCODING_BYTES,
    KRILL_ENCODING_UTF16_LITTLE,
    KRILL_ENCODING_UTF16_BIG
} krill_encoding;

typedef struct krill_input {
    int64_t line; /* the number of the latest line, from 1 */
    gzFile stream;
    krill_encoding encoding;
    char *buffer, *next, *end; /* the text from next to end is unread, and *end is 0 */
    bool exhausted;            /* the stream has no more to give */
    bool after_return;         /* the latest line ended with CR, so an LF may still belong to it */
} krill_input;

/* "-" is standard input. Call krill_input_close even if this fails. */
krill_status krill_input_open(krill_input *input, const char *path);
void krill_input_close(krill_input *input);

/* Gives the next line as a string that lasts until the next call, or null at the end. */
krill_status krill_input_line(krill_input *input, const char **line);

#endif
