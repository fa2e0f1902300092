#include "tools/krill-solve/text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

enum { KEY_WIDTH = 17 };

void print_message(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("krill-solve: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

int flush_output(void) {
    static int first_error = 0;
    if ((fflush(stdout) != 0 || ferror(stdout)) && first_error == 0) first_error = errno;
    return first_error;
}

char *new_text(const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, arguments);
    char *text = length >= 0 ? malloc((size_t)length + 1) : NULL;
    if (text)
        vsnprintf(text, (size_t)length + 1, format, again);
    else
        print_message("out of memory");
    va_end(again);
    va_end(arguments);
    return text;
}

void *allocate(int64_t count, int32_t type) {
    void *memory = calloc((size_t)count + 1, (size_t)krill_type_size(type));
    if (!memory) print_message("out of memory for an array of %" PRId64 " elements", count);
    return memory;
}

/* The bytes in the well-formed UTF-8 character at `text`, or 0 if there is none. */
static int utf8_length(const unsigned char *text) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80) return 1;
    if (text[0] < 0xc0 || text[0] >= 0xf8) return 0;
    const int length = 2 + (text[0] >= 0xe0) + (text[0] >= 0xf0);
    uint32_t code = text[0] & (0x7fU >> length);
    for (int k = 1; k < length; k++) {
        if ((text[k] & 0xc0) != 0x80) return 0;
        code = code << 6 | (text[k] & 0x3fU);
    }
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

/* A file's name is any bytes, but JSON is Unicode. */
static void print_json_string(FILE *stream, const char *text) {
    fputc('"', stream);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const int length = utf8_length(at);
        if (length == 0)
            fputs("\\ufffd", stream);
        else if (*at < ' ' || *at == '"' || *at == '\\')
            fprintf(stream, "\\u%04x", *at);
        else
            fwrite(at, 1, (size_t)length, stream);
        at += length > 0 ? length : 1;
    }
    fputc('"', stream);
}

static void start_field(record *out, const char *key) {
    if (out->json)
        fprintf(out->stream, "%s\"%s\": ", out->started ? ", " : "{", key);
    else
        fprintf(out->stream, "%s%-*s", out->started ? "\n" : "",
                out->key_width ? out->key_width : KEY_WIDTH, key);
    out->started = true;
}

void record_text(record *out, const char *key, const char *text) {
    start_field(out, key);
    if (!text)
        fputs(out->json ? "null" : "none", out->stream);
    else if (out->json)
        print_json_string(out->stream, text);
    else
        fputs(text, out->stream);
}

void record_flag(record *out, const char *key, bool flag) {
    start_field(out, key);
    fputs(flag ? "true" : "false", out->stream);
}

void record_count(record *out, const char *key, int64_t count) {
    start_field(out, key);
    fprintf(out->stream, "%" PRId64, count);
}

void record_number(record *out, const char *key, double number, int digits) {
    start_field(out, key);
    if (out->json && !isfinite(number))
        fputs("null", out->stream);
    else
        fprintf(out->stream, "%.*g", out->json ? 17 : digits, number);
}

void record_end(record *out) {
    fputs(out->json ? "}\n" : "\n", out->stream);
}
