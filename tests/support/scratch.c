#include "tests/support/scratch.h"

#include "tests/support/tap.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct holding {
    void *block;
    void (*finish)(void *block);
    struct holding *older;
} holding;

static holding *newest;

void *scratch_with(int64_t count, size_t size, void (*finish)(void *block)) {
    holding *held = malloc(sizeof *held);
    void *block = count > 0 ? calloc((size_t)count, size) : malloc(1);
    if (!held || !block) tap_bail("out of memory");
    *held = (holding){block, finish, newest};
    newest = held;
    return block;
}

const char *text(const char *format, ...) {
    enum { ROOM = 1024 };
    char *result = SCRATCH(char, ROOM);
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(result, ROOM, format, arguments);
    va_end(arguments);
    if (length < 0 || length >= ROOM) tap_bail("cannot format '%s'", format);
    return result;
}

const void *scratch_mark(void) {
    return newest;
}

void scratch_release(void) {
    scratch_release_to(NULL);
}

void scratch_release_to(const void *mark) {
    while (newest && newest != mark) {
        holding *held = newest;
        newest = held->older;
        if (held->finish) held->finish(held->block);
        free(held->block);
        free(held);
    }
}
