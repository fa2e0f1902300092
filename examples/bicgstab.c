/* BiCGStab with a solver that is set up once and updated: implicit steps of upwind transport around
 * a ring, in a rising wind. Each step must keep the mass and move its centre by the wind. */
#include <krill.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { CELLS = 200, ENTRIES = 2 * CELLS, STEPS = 5, START = 20 };

/* Each cell loses what its neighbour gains. `wind` is in cells per step. */
static void assemble(double wind, double values[ENTRIES]) {
    for (int k = 0; k < ENTRIES; k++) values[k] = k < CELLS ? 1 + wind : -wind;
}

int main(void) {
    int rows[ENTRIES], columns[ENTRIES];
    for (int k = 0; k < ENTRIES; k++) {
        columns[k] = k % CELLS;
        rows[k] = k < CELLS ? k : (k + 1) % CELLS;
    }
    double values[ENTRIES], old[CELLS], u[CELLS] = {[START] = 1}, expected = START;
    assemble(0, values);

    krill_solver *solver = NULL;
    krill_status status = krill_solver_create(&solver);
    if (status == KRILL_SUCCESS)
        status = krill_solver_setup_coo(solver, CELLS, ENTRIES, KRILL_ARRAY(rows, ENTRIES),
                                        KRILL_ARRAY(columns, ENTRIES), KRILL_ARRAY(values, ENTRIES),
                                        "method=bicgstab precond=jacobi rtol=1e-12");
    for (int step = 1; step <= STEPS && status == KRILL_SUCCESS; step++) {
        const double wind = 0.2 * step;
        assemble(wind, values);
        memcpy(old, u, sizeof old);
        expected += wind;
        status = krill_solver_update(solver, KRILL_ARRAY(values, ENTRIES), NULL);
        if (status == KRILL_SUCCESS)
            status =
                krill_solver_solve(solver, KRILL_ARRAY(old, CELLS), KRILL_ARRAY(u, CELLS), NULL);
    }
    if (status != KRILL_SUCCESS) fprintf(stderr, "%s\n", krill_message());
    krill_solver_destroy(&solver);
    if (status != KRILL_SUCCESS) return 1;

    double mass = 0, centre = 0;
    for (int i = 0; i < CELLS; i++) {
        mass += u[i];
        centre += i * u[i];
    }
    printf("after %d steps: mass %.9f, centre %.6f (expected %g)\n", STEPS, mass, centre, expected);
    return fabs(mass - 1) < 1e-9 && fabs(centre - expected) < 1e-7 ? 0 : 1;
}
