/* Conjugate gradients in one call: -u'' = 2 on (0, 1) with u = 0 at both ends. Central differences
 * are exact for its solution, x (1 - x). */
#include <krill.h>

#include <math.h>
#include <stdio.h>

enum { N = 100 };

int main(void) {
    const double h = 1.0 / (N + 1);
    int row_start[N + 1] = {0}, columns[3 * N], entries = 0;
    double values[3 * N], b[N], u[N] = {0};
    for (int i = 0; i < N; i++) {
        for (int j = i - 1; j <= i + 1; j++) {
            if (j < 0 || j == N) continue;
            columns[entries] = j;
            values[entries++] = j == i ? 2 : -1;
        }
        row_start[i + 1] = entries;
        b[i] = 2 * h * h;
    }

    krill_report report;
    if (krill_solve(N, KRILL_ARRAY(row_start, N + 1), KRILL_ARRAY(columns, entries),
                    KRILL_ARRAY(values, entries), KRILL_ARRAY(b, N), KRILL_ARRAY(u, N), &report,
                    "method=cg precond=jacobi rtol=1e-10") != KRILL_SUCCESS) {
        fprintf(stderr, "%s\n", krill_message());
        return 1;
    }

    double error = 0;
    for (int i = 0; i < N; i++) error += fabs(u[i] - (i + 1) * h * (1 - (i + 1) * h)) / N;
    printf("%s on the %s: %d iterations, mean error %.1e\n", report.method, report.backend,
           (int)report.iterations, error);
    return error < 1e-9 ? 0 : 1;
}
