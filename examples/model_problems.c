/* docs/command.md defines each problem in words. */
#include "examples/model_problems.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct model model;

/* One row under construction. Without arrays it only counts. */
typedef struct row_writer {
    int32_t *columns;
    double *values;
    int32_t length;
} row_writer;

typedef struct model_kind {
    const char *name;
    void (*write_row)(const model *, int32_t row, row_writer *);
    double (*conductivity)(int32_t size, int32_t cell); /* null if there is none */
    int32_t row_length; /* a bound on the mean, to refuse a size before any work is done */
    int32_t max_steps;  /* a grid's neighbours differ along at most this many axes */
    int32_t unknowns;   /* in each cell; 0 if the problem has no cells */
    bool insulated;     /* nothing flows through the walls */
    double wind;
    double anisotropy; /* unless 0, a factor on the weights along z */
} model_kind;

struct model {
    const model_kind *kind;
    int32_t size;
    double *conductivity;
    double (*point)[3]; /* the cloud's point in each cell */
};

static const char no_memory[] = "there is not enough memory for a model problem of this size";
static const char too_large[] = "a model problem of this size is too large for 32-bit indices";

/* The SplitMix64 hash of a key, as a fraction in [0, 1). */
static double hashed_fraction(uint64_t key) {
    uint64_t bits = key + UINT64_C(0x9e3779b97f4a7c15);
    bits ^= bits >> 30;
    bits *= UINT64_C(0xbf58476d1ce4e5b9);
    bits ^= bits >> 27;
    bits *= UINT64_C(0x94d049bb133111eb);
    bits ^= bits >> 31;
    return (double)(bits >> 11) * 0x1p-53;
}

static double uniform(int32_t size, int32_t cell) {
    (void)size, (void)cell;
    return 1;
}

static double hashed(int32_t size, int32_t cell) {
    (void)size;
    return pow(10, 2 * hashed_fraction((uint64_t)cell) - 1);
}

/* Each of 4 x 4 x 4 boxes holds a ball that touches no other, whatever the size of the cells. */
static double with_inclusions(int32_t size, int32_t cell) {
    const int32_t index[3] = {cell % size, cell / size % size, cell / size / size};
    double place[3];
    uint64_t box = 0;
    for (int32_t axis = 2; axis >= 0; axis--) {
        double whole = 0;
        place[axis] = modf(4 * (index[axis] + 0.5) / size, &whole);
        box = 4 * box + (uint64_t)whole;
    }
    const uint64_t key = (UINT64_C(1) << 41) + 4 * box;
    double squares = 0;
    for (uint64_t axis = 0; axis < 3; axis++)
        squares += pow(place[axis] - (0.4 + 0.2 * hashed_fraction(key + axis)), 2);
    return sqrt(squares) < 0.2 + 0.15 * hashed_fraction(key + 3) ? 1e6 : 1;
}

static double face_conductivity(const model *m, int32_t cell, int32_t neighbour) {
    const double here = m->conductivity[cell], there = m->conductivity[neighbour];
    return 2 * here * there / (here + there);
}

static void append(row_writer *writer, int32_t column, double value) {
    if (writer->columns) {
        writer->columns[writer->length] = column;
        writer->values[writer->length] = value;
    }
    writer->length++;
}

static bool in_cube(int32_t x, int32_t y, int32_t z, int32_t size) {
    return x >= 0 && x < size && y >= 0 && y < size && z >= 0 && z < size;
}

/* One row of a cell's block, which has `weight` on its diagonal and 0.3 times that elsewhere. */
static void append_block(row_writer *writer, int32_t unknowns, int32_t row, int32_t cell,
                         double weight) {
    for (int32_t u = 0; u < unknowns; u++)
        append(writer, cell * unknowns + u, u == row % unknowns ? weight : 0.3 * weight);
}

static void write_grid_row(const model *m, int32_t row, row_writer *writer) {
    const int32_t size = m->size, unknowns = m->kind->unknowns, cell = row / unknowns;
    const int32_t x = cell % size, y = cell / size % size, z = cell / size / size;
    row_writer at_diagonal = *writer;
    double diagonal = 0;
#pragma GCC unroll 27
    for (int32_t offset = 0; offset < 27; offset++) {
        const int32_t dx = offset % 3 - 1, dy = offset / 3 % 3 - 1, dz = offset / 9 - 1;
        const int32_t steps = abs(dx) + abs(dy) + abs(dz);
        if (steps == 0) {
            at_diagonal = *writer;
            writer->length += unknowns;
        }
        if (steps == 0 || steps > m->kind->max_steps) continue;
        const bool inside = in_cube(x + dx, y + dy, z + dz, size);
        if (!inside && m->kind->insulated) continue;
        const int32_t neighbour = cell + (dz * size + dy) * size + dx;
        double weight = inside ? face_conductivity(m, cell, neighbour) : m->conductivity[cell];
        if (dz != 0 && m->kind->anisotropy > 0) weight *= m->kind->anisotropy;
        weight = weight / steps + (dx + dy + dz < 0 ? m->kind->wind : 0);
        diagonal += weight;
        if (inside) append_block(writer, unknowns, row, neighbour, -weight);
    }
    append_block(&at_diagonal, unknowns, row, cell, diagonal);
}

/* The integral along one axis of the hat functions of a node and of the one `step` from it, or of
 * their slopes. `below` and `above` count the node's elements on either side. */
static double hat_integral(bool own_slope, bool other_slope, int32_t step, int32_t below,
                           int32_t above) {
    if (own_slope && other_slope) return step == 0 ? below + above : -1;
    if (!own_slope && !other_slope) return step == 0 ? (below + above) / 3.0 : 1 / 6.0;
    return 0.5 * (step == 0 ? below - above : own_slope ? -step : step);
}

/* The integral of (dN/da)(dN'/db) for the shape functions of two nodes is a product of those. */
static double slope_integral(const model *m, const int32_t node[3], const int32_t step[3],
                             int32_t a, int32_t b) {
    double product = 1;
    for (int32_t axis = 0; axis < 3; axis++)
        product *= hat_integral(axis == a, axis == b, step[axis], axis == 2 || node[axis] > 0,
                                node[axis] < m->size - 1);
    return product;
}

static double stiffness(const model *m, const int32_t node[3], const int32_t step[3], int32_t a,
                        int32_t b) {
    const double poisson = 0.3, mu = 1 / (2 + 2 * poisson);
    const double lambda = 2 * mu * poisson / (1 - 2 * poisson);
    double shear = slope_integral(m, node, step, b, a);
    for (int32_t axis = 0; a == b && axis < 3; axis++)
        shear += slope_integral(m, node, step, axis, axis);
    return lambda * slope_integral(m, node, step, a, b) + mu * shear;
}

static void write_elastic_row(const model *m, int32_t row, row_writer *writer) {
    const int32_t size = m->size, own = row / 3;
    const int32_t node[3] = {own % size, own / size % size, own / size / size};
    for (int32_t offset = 0; offset < 27; offset++) {
        const int32_t step[3] = {offset % 3 - 1, offset / 3 % 3 - 1, offset / 9 - 1};
        if (!in_cube(node[0] + step[0], node[1] + step[1], node[2] + step[2], size)) continue;
        const int32_t other = own + (step[2] * size + step[1]) * size + step[0];
        for (int32_t b = 0; b < 3; b++)
            append(writer, 3 * other + b,
                   writer->columns ? stiffness(m, node, step, row % 3, b) : 0);
    }
}

static bool are_close(const double a[3], const double b[3]) {
    const double dx = a[0] - b[0], dy = a[1] - b[1], dz = a[2] - b[2];
    return dx * dx + dy * dy + dz * dz < 1.5 * 1.5;
}

static void write_cloud_row(const model *m, int32_t cell, row_writer *writer) {
    const int32_t size = m->size, x = cell % size, y = cell / size % size, z = cell / size / size;
    const int32_t first_x = x < 2 ? 0 : x - 2, last_x = x + 2 < size ? x + 2 : size - 1;
    const bool grounded = !in_cube(x - 1, y - 1, z - 1, size - 2);
    row_writer at_diagonal = *writer;
    double diagonal = grounded ? m->conductivity[cell] : 0;
    for (int32_t line = 0; line < 25; line++) {
        const int32_t line_y = y + line % 5 - 2, line_z = z + line / 5 - 2;
        if (!in_cube(0, line_y, line_z, size)) continue;
        const int32_t origin = (line_z * size + line_y) * size;
        for (int32_t other = origin + first_x; other <= origin + last_x; other++) {
            if (!are_close(m->point[other], m->point[cell])) continue;
            if (other == cell) {
                at_diagonal = *writer;
                writer->length++;
                continue;
            }
            const double weight = face_conductivity(m, cell, other);
            diagonal += weight;
            append(writer, other, -weight);
        }
    }
    append(&at_diagonal, cell, diagonal > 0 ? diagonal : m->conductivity[cell]);
}

static void write_power_law_row(const model *m, int32_t row, row_writer *writer) {
    const double pareto = 2 * pow(1 - hashed_fraction((uint64_t)row), -1 / 1.2);
    const int32_t length = (int32_t)fmin(pareto, m->size / 8.0), band = m->size / length;
    for (int32_t k = 0; k < length; k++) {
        const double fraction = hashed_fraction((((uint64_t)row + 1) << 32) + (uint64_t)k);
        append(writer, k * band + (int32_t)(fraction * band), fraction - 0.5);
    }
}

static const model_kind kinds[] = {
    {"poisson7", write_grid_row, uniform, 7, 1, .unknowns = 1},
    {"diffusion7", write_grid_row, hashed, 7, 1, .unknowns = 1},
    {"diffusion27", write_grid_row, hashed, 27, 3, .unknowns = 1},
    {"block3", write_grid_row, hashed, 81, 3, .unknowns = 3},
    {"convection7", write_grid_row, hashed, 7, 1, .unknowns = 1, .wind = 0.1},
    {"jump7", write_grid_row, with_inclusions, 7, 1, .unknowns = 1},
    {"stretched7", write_grid_row, hashed, 7, 1, .unknowns = 1, .anisotropy = 1e3},
    {"neumann7", write_grid_row, hashed, 7, 1, .unknowns = 1, .insulated = true},
    {"elasticity", write_elastic_row, NULL, 81, .unknowns = 3},
    {"cloud", write_cloud_row, hashed, 15, .unknowns = 1},
    {"powerlaw", write_power_law_row, NULL, 12, .unknowns = 0},
};

static const model_kind *find_kind(const char *spec) {
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        const size_t length = strlen(kinds[k].name);
        if (strncmp(spec, kinds[k].name, length) == 0 && spec[length] == ':') return &kinds[k];
    }
    return NULL;
}

bool model_problem_is_named(const char *spec) {
    return find_kind(spec) != NULL;
}

static const char *choose_size(const char *digits, model *m, model_problem *problem) {
    const double size = (double)strtoll(digits, NULL, 10);
    if (digits[strspn(digits, "0123456789")] != '\0' || size < 1)
        return "the size of a model problem must be a whole number above 0";
    if (m->kind->unknowns == 0 && size < 8) return "powerlaw needs at least 8 rows";
    if (m->kind->write_row == write_elastic_row && size < 2)
        return "elasticity needs at least 2 nodes along an edge";
    const double rows = m->kind->unknowns == 0 ? size : size * size * size * m->kind->unknowns;
    const double entries = rows * m->kind->row_length;
    if (entries > INT32_MAX) return too_large;
    /* Where memory is overcommitted, malloc would succeed and the process be killed later. A
     * quarter is left for the system and for whatever is to use the problem. */
    const double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (installed > 0 && 12 * entries + 52 * rows > 0.75 * installed) return no_memory;
    m->size = (int32_t)size;
    problem->rows = (int64_t)rows;
    problem->block = m->kind->unknowns > 1 ? m->kind->unknowns : 1;
    return NULL;
}

static const char *describe_cells(model *m) {
    if (!m->kind->conductivity) return NULL;
    const int32_t size = m->size, cells = size * size * size;
    const bool has_points = m->kind->write_row == write_cloud_row;
    m->conductivity = malloc((size_t)cells * sizeof *m->conductivity);
    if (has_points) m->point = malloc((size_t)cells * sizeof *m->point);
    if (!m->conductivity || (has_points && !m->point)) return no_memory;
#pragma omp parallel for
    for (int32_t cell = 0; cell < cells; cell++) {
        const uint64_t key = (uint64_t)cell;
        m->conductivity[cell] = m->kind->conductivity(size, cell);
        if (!has_points) continue;
        const int32_t corner[3] = {cell % size, cell / size % size, cell / size / size};
        for (uint64_t axis = 0; axis < 3; axis++)
            m->point[cell][axis] =
                corner[axis] + hashed_fraction((UINT64_C(1) << 40) + 3 * key + axis);
    }
    return NULL;
}

static const char *place_nodes(const model *m, model_problem *problem) {
    if (m->kind->write_row != write_elastic_row) return NULL;
    double *next = problem->coordinates = calloc((size_t)problem->rows + 1, sizeof *next);
    if (!next) return no_memory;
    for (int32_t node = 0; node < problem->rows / 3; node++) {
        const int32_t line = node / m->size, layer = line / m->size;
        *next++ = node % m->size;
        *next++ = line % m->size;
        *next++ = layer + 1;
    }
    return NULL;
}

static const char *count_entries(const model *m, model_problem *problem) {
    const int32_t rows = (int32_t)problem->rows;
    int32_t *start = problem->row_start = calloc((size_t)rows + 1, sizeof *start);
    if (!start) return no_memory;
#pragma omp parallel for schedule(dynamic, 4096)
    for (int32_t row = 0; row < rows; row++) {
        row_writer counter = {0};
        m->kind->write_row(m, row, &counter);
        start[row + 1] = counter.length;
    }
    for (int32_t row = 0; row < rows; row++)
        if (__builtin_add_overflow(start[row], start[row + 1], &start[row + 1])) return too_large;
    problem->entries = start[rows];
    return NULL;
}

static double solution_at(int32_t row) {
    return hashed_fraction((UINT64_C(1) << 50) + (uint64_t)row);
}

static const char *fill_system(const model *m, model_problem *problem) {
    const int32_t rows = (int32_t)problem->rows;
    problem->columns = calloc((size_t)problem->entries + 1, sizeof *problem->columns);
    problem->values = calloc((size_t)problem->entries + 1, sizeof *problem->values);
    problem->solution = calloc((size_t)rows + 1, sizeof *problem->solution);
    problem->b = calloc((size_t)rows + 1, sizeof *problem->b);
    if (!problem->columns || !problem->values || !problem->solution || !problem->b)
        return no_memory;
#pragma omp parallel for schedule(dynamic, 4096)
    for (int32_t row = 0; row < rows; row++) {
        const int32_t start = problem->row_start[row];
        row_writer writer = {problem->columns + start, problem->values + start, 0};
        m->kind->write_row(m, row, &writer);
        double sum = 0;
        for (int32_t k = 0; k < writer.length; k++)
            sum += writer.values[k] * solution_at(writer.columns[k]);
        problem->solution[row] = solution_at(row);
        problem->b[row] = sum;
    }
    return NULL;
}

const char *model_problem_create(const char *spec, model_problem *problem) {
    *problem = (model_problem){0};
    model m = {.kind = find_kind(spec)};
    if (!m.kind)
        return "a model problem is poisson7, diffusion7, diffusion27, block3, convection7, jump7, "
               "stretched7, neumann7, elasticity, cloud or powerlaw, then a colon and a size";
    const char *failure = choose_size(strchr(spec, ':') + 1, &m, problem);
    if (!failure) failure = describe_cells(&m);
    if (!failure) failure = place_nodes(&m, problem);
    if (!failure) failure = count_entries(&m, problem);
    if (!failure) failure = fill_system(&m, problem);
    free(m.conductivity);
    free(m.point);
    if (failure) model_problem_destroy(problem);
    return failure;
}

void model_problem_destroy(model_problem *problem) {
    free(problem->row_start);
    free(problem->columns);
    free(problem->values);
    free(problem->solution);
    free(problem->b);
    free(problem->coordinates);
    *problem = (model_problem){0};
}
