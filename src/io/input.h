/* A file as bytes or as lines of text, whatever its compression, byte-order mark and line ends. */
#ifndef KRILL_SRC_IO_INPUT_H
#define KRILL_SRC_IO_INPUT_H

#include "src/io/list.h"

#include <krill/file.h>

#include <stdbool.h>
#include <stdint.h>
#include <zlib.h>

enum { KRILL_CHUNK_BYTES = 1 << 16 };

typedef enum krill_encoding {
    KRILL_ENCODING_BYTES,
    KRILL_ENCODING_UTF16_LITTLE,
    KRILL_ENCODING_UTF16_BIG
} krill_encoding;

typedef struct krill_input {
    int64_t line; /* the number of the latest line, from 1 */
    gzFile stream;
    krill_encoding encoding;
    krill_list buffer;
    char *next, *end;    /* the text from next to end is unread, and *end is 0 */
    bool exhausted;      /* the stream has no more to give */
    bool lacks_line_end; /* the latest line ended with the file */
    krill_file_monitor *monitor;
    void *monitor_user;
    int64_t size; /* of a regular file, else 0 */
} krill_input;

/* "-" is standard input. The monitor may be null. Afterwards `next` holds the first 30 KiB of text
 * or more, if there is as much. Call krill_input_close even if this fails. */
krill_status krill_input_open(krill_input *input, const char *path, krill_file_monitor *monitor,
                              void *user);
void krill_input_close(krill_input *input);

/* Brings at least `bytes` unread bytes into view, if the file has them. At most KRILL_CHUNK_BYTES.
 */
krill_status krill_input_look(krill_input *input, int64_t bytes);

/* Gives the next line as a string that lasts until the next call, or null at the end. */
krill_status krill_input_line(krill_input *input, const char **line);

#endif
