#include "src/io/input.h"

#include "src/io/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINE_BYTES = 1 << 20 };

static krill_status check_stream(gzFile stream) {
    const int error = errno;
    int code = Z_OK;
    (void)gzerror(stream, &code);
    if (code == Z_OK) return KRILL_SUCCESS;
    if (code == Z_ERRNO) return KRILL_SYSTEM_FAIL("read", error);
    if (code == Z_MEM_ERROR) return KRILL_FAIL(KRILL_ERROR_MEMORY, "no memory to decompress");
    return KRILL_MALFORMED("the gzip data is %s", code == Z_BUF_ERROR ? "truncated" : "corrupt");
}

/* Turns the UTF-16 after `from` into bytes. Only comments have a use for more than ASCII. */
static krill_status narrow(krill_input *input, char *from) {
    if (input->encoding == KRILL_ENCODING_BYTES) return KRILL_SUCCESS;
    if ((input->end - from) % 2 != 0) return KRILL_MALFORMED("the UTF-16 text is truncated");
    const int low = input->encoding == KRILL_ENCODING_UTF16_BIG;
    char *to = from;
    for (; from < input->end; from += 2) *to++ = (char)(from[1 - low] == 0 ? from[low] : '?');
    input->end = to;
    *to = '\0';
    return KRILL_SUCCESS;
}

/* A pipe has no position, so there it is the text that counts. */
static int64_t bytes_read(const krill_input *input) {
    return input->size > 0 ? gzoffset(input->stream) : gztell(input->stream);
}

/* Moves the unread text to the front of the buffer, and adds a chunk to it. */
static krill_status refill(krill_input *input) {
    const size_t kept = input->next ? (size_t)(input->end - input->next) : 0;
    if (kept > 0) memmove(input->buffer.items, input->next, kept);
    KRILL_TRY(krill_list_reserve(&input->buffer, (int64_t)kept + KRILL_CHUNK_BYTES + 1, 1));
    input->next = input->buffer.items;
    const int added = gzread(input->stream, input->next + kept, KRILL_CHUNK_BYTES);
    input->exhausted = added < KRILL_CHUNK_BYTES;
    input->end = input->next + kept + (added > 0 ? added : 0);
    *input->end = '\0';
    KRILL_TRY(check_stream(input->stream));
    if (input->monitor && input->monitor(input->monitor_user, bytes_read(input), input->size) != 0)
        return KRILL_FAIL(KRILL_ERROR_CALLBACK, "the monitor stopped the reading");
    return narrow(input, input->next + kept);
}

static bool has_signature(const krill_input *input, size_t offset, const char *signature) {
    const size_t length = strlen(signature);
    return offset + length <= (size_t)(input->end - input->next) &&
           memcmp(input->next + offset, signature, length) == 0;
}

/* Matrix collections hand out archives, and "not text" would be little help with one. */
static krill_status refuse_archives(const krill_input *input) {
    static const struct {
        size_t offset;
        const char *signature, *name;
    } archives[] = {{0, "PK\3\4", "zip"},
                    {0, "BZh", "bzip2"},
                    {0, "\3757zXZ", "xz"},
                    {0, "(\265/\375", "zstd"},
                    {257, "ustar", "tar"}};
    if (strlen(input->next) == (size_t)(input->end - input->next)) return KRILL_SUCCESS;
    for (size_t k = 0; k < sizeof archives / sizeof *archives; k++)
        if (has_signature(input, archives[k].offset, archives[k].signature))
            return KRILL_MALFORMED("this is a %s archive; unpack it first", archives[k].name);
    return KRILL_SUCCESS;
}

static krill_status take_byte_order_mark(krill_input *input) {
    if (has_signature(input, 0, "\xff\xfe")) input->encoding = KRILL_ENCODING_UTF16_LITTLE;
    if (has_signature(input, 0, "\xfe\xff")) input->encoding = KRILL_ENCODING_UTF16_BIG;
    if (input->encoding != KRILL_ENCODING_BYTES) input->next += 2;
    while (has_signature(input, 0, "\xef\xbb\xbf")) input->next += 3;
    return narrow(input, input->next);
}

krill_status krill_input_open(krill_input *input, const char *path, krill_file_monitor *monitor,
                              void *user) {
    *input = (krill_input){.monitor = monitor, .monitor_user = user};
    const int descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                  : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return KRILL_SYSTEM_FAIL("open", errno);
    struct stat file;
    if (fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode)) input->size = file.st_size;
    input->stream = gzdopen(descriptor, "rb");
    if (!input->stream) {
        (void)close(descriptor);
        return KRILL_FAIL(KRILL_ERROR_MEMORY, "no memory for a buffer");
    }
    KRILL_TRY(refill(input));
    KRILL_TRY(refuse_archives(input));
    return take_byte_order_mark(input);
}

void krill_input_close(krill_input *input) {
    if (input->stream) (void)gzclose(input->stream);
    free(input->buffer.items);
    *input = (krill_input){0};
}

krill_status krill_input_look(krill_input *input, int64_t bytes) {
    return input->end - input->next >= bytes || input->exhausted ? KRILL_SUCCESS : refill(input);
}

krill_status krill_input_line(krill_input *input, const char **line) {
    size_t length = 0;
    for (;;) {
        length = strcspn(input->next, "\r\n");
        /* After a CR the next byte must be in view too, since an LF would belong to it. */
        const char *after = input->next + length + (input->next[length] == '\r');
        if (after < input->end || input->exhausted || length > MAX_LINE_BYTES) break;
        KRILL_TRY(refill(input));
    }
    *line = NULL;
    if (input->next == input->end) return KRILL_SUCCESS;
    input->line++;
    if (length > MAX_LINE_BYTES)
        return KRILL_MALFORMED("the line is longer than the limit of %d bytes", MAX_LINE_BYTES);
    char *stop = input->next + length;
    if (*stop == '\0' && stop < input->end)
        return KRILL_MALFORMED("a zero byte: this is not text, or it is damaged");
    *line = input->next;
    input->lacks_line_end = stop == input->end;
    input->next = stop + !input->lacks_line_end + (stop[0] == '\r' && stop[1] == '\n');
    *stop = '\0';
    return KRILL_SUCCESS;
}
