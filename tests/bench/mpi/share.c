/* Cuts a system, which every rank has read whole. */
#include "tests/bench/mpi/bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const cut_names[CUTS] = {"compact", "layers", "uneven", "scattered"};

typedef struct cutting {
    const model_problem *whole;
    cut how;
    int ranks;
    int64_t nodes;
    int32_t *order, *queue;
    uint8_t *is_open;
} cutting;

static int64_t first_node(const cutting *c, int64_t rank) {
    const int64_t ranks = c->ranks;
    if (c->how == UNEVEN) return c->nodes * rank * rank / (ranks * ranks);
    return c->nodes * rank / ranks;
}

/* Puts a stretch of the order in that of a breadth-first search from its last node. */
static void search(const cutting *c, int64_t begin, int64_t end) {
    const model_problem *p = c->whole;
    for (int64_t i = begin; i < end; i++) c->is_open[c->order[i]] = 1;
    for (int64_t seed = end - 1, done = begin, found = begin; done < end; done++) {
        while (found == done && !c->is_open[c->order[seed]]) seed--;
        if (found == done) c->is_open[c->queue[found++] = c->order[seed]] = 0;
        const int32_t *starts = p->row_start + (int64_t)c->queue[done] * p->block;
        for (int32_t k = starts[0]; k < starts[1]; k++)
            if (c->is_open[p->columns[k] / p->block])
                c->is_open[c->queue[found++] = p->columns[k] / p->block] = 0;
    }
    memcpy(c->order + begin, c->queue + begin, (size_t)(end - begin) * sizeof *c->order);
}

static int compare_nodes(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

static void bisect(const cutting *c) {
    for (int parts = 1; parts < c->ranks; parts *= 2)
        for (int part = 0; part < parts; part++)
            for (int turn = 0; turn < 2; turn++)
                search(c, first_node(c, c->ranks * part / parts),
                       first_node(c, c->ranks * (part + 1) / parts));
}

static void scatter(const cutting *c) {
    enum { RUN = 4 };
    int64_t next = 0;
    for (int64_t rank = 0; rank < c->ranks; rank++)
        for (int64_t run = rank * RUN; run < c->nodes; run += (int64_t)RUN * c->ranks)
            for (int64_t node = run; node < run + RUN && node < c->nodes; node++)
                c->order[next++] = (int32_t)node;
}

/* Each rank's nodes keep the order that they had. */
static void order_nodes(const cutting *c) {
    for (int32_t node = 0; node < c->nodes; node++) c->order[node] = node;
    if (c->how == SCATTERED)
        scatter(c);
    else if (c->how == LAYERS)
        search(c, 0, c->nodes);
    else
        bisect(c);
    for (int rank = 0; rank < c->ranks; rank++)
        qsort(c->order + first_node(c, rank),
              (size_t)(first_node(c, rank + 1) - first_node(c, rank)), sizeof *c->order,
              compare_nodes);
}

/* Sorted, as a code would have it. */
static void copy_row(const model_problem *whole, const int32_t *place, int64_t from, int64_t row,
                     model_problem *own) {
    int32_t end = own->row_start[row];
    for (int32_t k = whole->row_start[from]; k < whole->row_start[from + 1]; k++) {
        const int32_t column = place[whole->columns[k]];
        int32_t at = end++;
        for (; at > own->row_start[row] && own->columns[at - 1] > column; at--) {
            own->columns[at] = own->columns[at - 1];
            own->values[at] = own->values[at - 1];
        }
        own->columns[at] = column;
        own->values[at] = whole->values[k];
    }
    own->row_start[row + 1] = end;
    own->b[row] = whole->b[from];
}

static void copy_rows(share *of) {
    const model_problem *whole = of->whole;
    model_problem *own = &of->own;
    const int64_t *rows = of->order + of->first;
    int32_t *place = zeroed(whole->rows, sizeof *place);
    for (int32_t row = 0; row < whole->rows; row++) place[of->order[row]] = row;
    for (int64_t i = 0; i < own->rows; i++)
        own->entries += whole->row_start[rows[i] + 1] - whole->row_start[rows[i]];
    own->row_start = zeroed(own->rows + 1, sizeof *own->row_start);
    own->columns = zeroed(own->entries, sizeof *own->columns);
    own->values = zeroed(own->entries, sizeof *own->values);
    own->b = zeroed(own->rows, sizeof *own->b);
    for (int64_t i = 0; i < own->rows; i++) copy_row(whole, place, rows[i], i, own);
    free(place);
    if (!whole->coordinates) return;
    own->coordinates = zeroed(3 * own->rows / own->block, sizeof *own->coordinates);
    for (int64_t i = 0; i < own->rows; i += own->block)
        memcpy(own->coordinates + 3 * i / own->block, whole->coordinates + 3 * rows[i] / own->block,
               3 * sizeof *own->coordinates);
}

share take_share(const model_problem *whole, field_traits traits, cut how, MPI_Comm communicator) {
    const int64_t block = whole->block, nodes = whole->rows / block;
    cutting c = {whole,
                 how,
                 1,
                 nodes,
                 zeroed(nodes, sizeof(int32_t)),
                 zeroed(nodes, sizeof(int32_t)),
                 zeroed(nodes, 1)};
    int rank = 0;
    MPI_Comm_rank(communicator, &rank);
    MPI_Comm_size(communicator, &c.ranks);
    if (rank == 0) order_nodes(&c);
    MPI_Bcast(c.order, (int)nodes, MPI_INT32_T, 0, communicator);

    share made = {.communicator = communicator,
                  .traits = traits,
                  .first = block * first_node(&c, rank),
                  .order = zeroed(whole->rows, sizeof(int64_t)),
                  .whole = whole};
    made.own = (model_problem){.rows = block * first_node(&c, rank + 1) - made.first,
                               .block = whole->block};
    made.x = zeroed(made.own.rows, sizeof *made.x);
    for (int64_t row = 0; row < whole->rows; row++)
        made.order[row] = c.order[row / block] * block + row % block;
    copy_rows(&made);
    free(c.order);
    free(c.queue);
    free(c.is_open);
    return made;
}

void free_share(share *of) {
    model_problem_destroy(&of->own);
    free(of->order);
    free(of->x);
}

bool is_solved(const share *of) {
    const model_problem *own = &of->own;
    double *x = zeroed(of->whole->rows, sizeof *x);
    memcpy(x + of->first, of->x, (size_t)own->rows * sizeof *x);
    MPI_Allreduce(MPI_IN_PLACE, x, (int)of->whole->rows, MPI_DOUBLE, MPI_SUM, of->communicator);
    double squares[2] = {0, 0};
    for (int64_t row = 0; row < own->rows; row++) {
        double residual = own->b[row];
        for (int32_t k = own->row_start[row]; k < own->row_start[row + 1]; k++)
            residual -= own->values[k] * x[own->columns[k]];
        squares[0] += residual * residual;
        squares[1] += own->b[row] * own->b[row];
    }
    free(x);
    MPI_Allreduce(MPI_IN_PLACE, squares, 2, MPI_DOUBLE, MPI_SUM, of->communicator);
    return sqrt(squares[0] / squares[1]) <= 2 * TOLERANCE;
}
