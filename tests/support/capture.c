#include "tests/support/capture.h"

#include "tests/support/scratch.h"
#include "tests/support/tap.h"

#include <stdio.h>
#include <unistd.h>

static FILE *caught;
static int real_stderr;

void capture_begin(void) {
    caught = tmpfile();
    real_stderr = dup(STDERR_FILENO);
    if (!caught || real_stderr < 0 || dup2(fileno(caught), STDERR_FILENO) < 0)
        tap_bail("cannot capture standard error");
}

const char *capture_end(void) {
    enum { ROOM = 1 << 14 };
    char *written = SCRATCH(char, ROOM);
    if (fflush(stderr) != 0 || dup2(real_stderr, STDERR_FILENO) < 0 ||
        pread(fileno(caught), written, ROOM - 1, 0) < 0 || fclose(caught) != 0)
        tap_bail("cannot read standard error back");
    close(real_stderr);
    return written;
}
