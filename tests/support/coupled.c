#include "tests/support/coupled.h"
#include "tests/support/scratch.h"

/* Adds weight g g^T, for a g with so many entries. Those with a negative index are on a wall. */
static void add_square(matrix *a, int count, const int64_t *at, const double *g, double weight) {
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            if (at[i] >= 0 && at[j] >= 0) add_entry(a, at[i], at[j], weight * g[i] * g[j]);
}

static void add_constraint(matrix *a, int64_t row, int count, const int64_t *at, const double *g) {
    for (int i = 0; i < count; i++) {
        if (at[i] < 0) continue;
        add_entry(a, row, at[i], g[i]);
        add_entry(a, at[i], row, g[i]);
    }
}

static double viscosity_at(int64_t side, double contrast, int64_t i, int64_t j) {
    return 4 * i >= side && 2 * i < side && 2 * j >= side && 4 * j < 3 * side ? contrast : 1;
}

static const double DIFFERENCES[] = {-1, 1, -1, 1};

matrix *staggered_stokes(int64_t side, double contrast, double inertia) {
    const int64_t across = (side - 1) * side, velocities = across + side * side;
    matrix *a = empty_matrix(velocities + side * side, 36 * side * side);
    for (int64_t cell = 0; cell < side * side; cell++) {
        const int64_t i = cell % side, j = cell / side, east = j * (side - 1) + i;
        const int64_t faces[] = {i > 0 ? east - 1 : -1, i < side - 1 ? east : -1,
                                 j > 0 ? across + cell - side : -1, across + cell};
        const double viscosity = viscosity_at(side, contrast, i, j);
        add_square(a, 2, faces, DIFFERENCES, 2 * viscosity);
        add_square(a, 2, faces + 2, DIFFERENCES, 2 * viscosity);
        add_constraint(a, velocities + cell, 4, faces, DIFFERENCES);
        if (i < side - 1 && j < side - 1)
            add_square(a, 4, (const int64_t[]){east, east + side - 1, faces[3], faces[3] + 1},
                       DIFFERENCES, viscosity);
    }
    for (int64_t i = 0; inertia > 0 && i < velocities; i++) add_entry(a, i, i, inertia);
    return a;
}

matrix *pressure_mass(int64_t side, double contrast) {
    matrix *a = empty_matrix(side * side, side * side);
    for (int64_t cell = 0; cell < a->n; cell++)
        add_entry(a, cell, cell, 1 / viscosity_at(side, contrast, cell % side, cell / side));
    return a;
}

/* The strains are taken along the elements' edges and at their centres. */
matrix *stabilized_stokes(int64_t side) {
    static const double shear[] = {-1, -1, 1, 1, -1, 1, -1, 1},
                        divergence[] = {-1, 1, -1, 1, -1, -1, 1, 1};
    const int64_t nodes = side * side;
    matrix *a = empty_matrix(3 * nodes, 180 * (side + 1) * (side + 1));
    for (int64_t element = 0; element < (side + 1) * side; element++) {
        int64_t at[8], pressure[4];
        for (int c = 0; c < 4; c++) {
            const int64_t i = element % (side + 1) - 1 + c % 2,
                          j = element / (side + 1) - 1 + c / 2;
            at[c] = i >= 0 && i < side && j >= 0 ? j * side + i : -1;
            at[4 + c] = at[c] < 0 ? -1 : nodes + at[c];
            pressure[c] = at[c] < 0 ? -1 : 2 * nodes + at[c];
        }
        add_square(a, 8, at, shear, 0.25);
        for (int edge = 0; edge < 2; edge++) {
            const int64_t *along = at + 2 * (int64_t)edge, *level = pressure + 2 * (int64_t)edge;
            add_square(a, 2, along, DIFFERENCES, 1);
            add_square(a, 2, (const int64_t[]){at[4 + edge], at[6 + edge]}, DIFFERENCES, 1);
            if (level[0] >= 0 && level[1] >= 0) add_square(a, 2, level, DIFFERENCES, -8);
            if (pressure[edge] >= 0)
                add_square(a, 2, (const int64_t[]){pressure[edge], pressure[2 + edge]}, DIFFERENCES,
                           -8);
        }
        for (int c = 0; c < 4; c++)
            if (pressure[c] >= 0) add_constraint(a, pressure[c], 8, at, divergence);
    }
    return a;
}

matrix *tied_membranes(int64_t side) {
    const int64_t nodes = side * side;
    matrix *a = empty_matrix(2 * nodes + 2 * side, 16 * nodes + 6 * side);
    for (int64_t node = 0; node < 2 * nodes; node++) {
        if (node % side > 0) add_square(a, 2, (const int64_t[]){node - 1, node}, DIFFERENCES, 1);
        if (node % nodes >= side)
            add_square(a, 2, (const int64_t[]){node - side, node}, DIFFERENCES, 1);
    }
    for (int64_t i = 0; i < side; i++) {
        add_constraint(a, 2 * nodes + i, 1, &i, DIFFERENCES);
        add_constraint(a, 2 * nodes + side + i, 2, (const int64_t[]){nodes - side + i, nodes + i},
                       DIFFERENCES);
    }
    return a;
}

/* The derivatives of the fluxes from one cell to another, or out of the field if that is -1. */
static void add_flux(matrix *a, int64_t from, int64_t to, double wet, double conductance,
                     double drop) {
    const double mobility[] = {4 * wet * wet, (1 - wet) * (1 - wet)},
                 slope[] = {8 * wet, 2 * wet - 2};
    for (int64_t phase = 0; phase < 2; phase++)
        for (int end = 0; end < (to < 0 ? 1 : 2); end++) {
            const int64_t row = 2 * (end ? to : from) + phase;
            const double weight = end ? -conductance : conductance;
            add_entry(a, row, 2 * from, weight * mobility[phase]);
            add_entry(a, row, 2 * from + 1, weight * slope[phase] * drop);
            if (to >= 0) add_entry(a, row, 2 * to, -weight * mobility[phase]);
        }
}

matrix *water_flood(int64_t side) {
    matrix *a = empty_matrix(2 * side * side, 28 * side * side);
    for (int64_t cell = 0; cell < side * side; cell++) {
        const int64_t i = cell % side, j = cell / side;
        const double wet = 2 * i < side ? 0.75 - (double)i / (double)side : 0,
                     layer = j / 3 % 2 ? 16 : 1;
        add_entry(a, 2 * cell, 2 * cell + 1, 1);
        add_entry(a, 2 * cell + 1, 2 * cell + 1, -1);
        add_flux(a, cell, i < side - 1 ? cell + 1 : -1, wet, layer, 0.25);
        if (j < side - 1) add_flux(a, cell, cell + side, wet, 1, 0);
    }
    return a;
}

matrix *renumbered(const matrix *a, const int64_t *place) {
    matrix *moved = copy_matrix(a, 0);
    for (entry *e = moved->entries; e < moved->entries + a->count; e++)
        *e = (entry){place[e->row], place[e->column], e->value};
    return moved;
}

int64_t *interleaved_places(int64_t n, int64_t fields) {
    int64_t *place = SCRATCH(int64_t, n);
    for (int64_t i = 0; i < n; i++) place[i] = i % (n / fields) * fields + i / (n / fields);
    return place;
}

int64_t *scattered_places(int64_t n) {
    int64_t *place = SCRATCH(int64_t, n);
    for (int64_t i = 0; i < n; i++) place[i] = i * 7919 % n;
    return place;
}
