#include "tools/krill-solve/terminal.h"

#include "tools/krill-solve/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"
#define SECONDS_BETWEEN_LINES 0.1

enum { PLOT_WIDTH = 60, PLOT_HEIGHT = 10 };

bool is_watched(const arguments *command) {
    const char *kind = getenv("TERM");
    return isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0) && !command->json &&
           !command->quiet && !is_key_set(command, "log");
}

double seconds_now(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void progress_show(progress *line, const char *format, ...) {
    if (!line->is_on || seconds_now() < line->next_time) return;
    line->next_time = seconds_now() + SECONDS_BETWEEN_LINES;
    line->is_shown = true;
    char text[PLOT_WIDTH + 1];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    fprintf(stderr, ERASE_LINE "%s", text);
}

void progress_clear(progress *line) {
    if (line->is_shown) fputs(ERASE_LINE, stderr);
    *line = (progress){.is_on = line->is_on};
}

int32_t progress_of_reading(void *line, int64_t done, int64_t total) {
    if (total > 0)
        progress_show(line, "reading: %.0f%% of %.1f MB", 100 * (double)done / (double)total,
                      (double)total / 1e6);
    else
        progress_show(line, "reading: %.1f MB", (double)done / 1e6);
    return 0;
}

int32_t progress_of_solving(void *line, int64_t iteration, double residual) {
    progress_show(line, "solving: iteration %" PRId64 ", residual %.2e", iteration, residual);
    return 0;
}

/* The scale is logarithmic. A residual of 0 is drawn at the bottom, and one that is not finite at
 * the top. */
void plot_residuals(const double *residuals, int64_t count) {
    double least = INFINITY, most = 0;
    for (int64_t k = 0; k < count; k++)
        if (residuals[k] > 0 && isfinite(residuals[k])) {
            least = fmin(least, residuals[k]);
            most = fmax(most, residuals[k]);
        }
    if (count < 2 || most == 0) return;
    const double top = ceil(log10(most)), bottom = fmin(floor(log10(least)), top - 1);
    char cells[PLOT_HEIGHT][PLOT_WIDTH];
    memset(cells, ' ', sizeof cells);
    for (int64_t k = 0; k < count; k++) {
        const double depth = (top - log10(residuals[k])) / (top - bottom);
        cells[lround(fmin(fmax(depth, 0), 1) * (PLOT_HEIGHT - 1))]
             [k * (PLOT_WIDTH - 1) / (count - 1)] = '*';
    }
    flush_output();
    fputs("\nresidual\n", stderr);
    for (int row = 0; row < PLOT_HEIGHT; row++) {
        char label[16] = "";
        if (row == 0 || row == PLOT_HEIGHT - 1)
            snprintf(label, sizeof label, "1e%d", (int)(row == 0 ? top : bottom));
        fprintf(stderr, "%8s |%.*s\n", label, PLOT_WIDTH, cells[row]);
    }
    memset(cells[0], '-', PLOT_WIDTH);
    fprintf(stderr, "%8s +%.*s\n", "", PLOT_WIDTH, cells[0]);
    fprintf(stderr, "%10s0%*s%*" PRId64 "\n", "", PLOT_WIDTH / 2 + 4, "iteration",
            PLOT_WIDTH / 2 - 5, count - 1);
}
