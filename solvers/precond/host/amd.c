/* The approximate minimum degree (AMD) ordering of Amestoy, Davis and Duff, on a quotient graph.
 * Eliminating a variable joins its neighbours in a clique. That is kept as an element: a list of
 * members under the variable's number, never as edges. A variable lists its elements and its
 * remaining neighbours in the room that its edges had. Indistinguishable variables merge into a
 * supervariable of greater weight. */
#include "solvers/precond/host/amd.h"

#include <string.h>

enum { NONE = -1 };

typedef enum role { VARIABLE, ELEMENT, GONE } role;

typedef struct vertex {
    int64_t begin;  /* of its list: in `lists` for a variable, and in `members` for an element */
    int64_t stamp;  /* equal to the graph's while it is marked */
    int32_t length; /* of its list */
    int32_t weight; /* the unknowns in a variable, or in an element's members */
    role role;

    /* Of an element: the weight of its members outside the newest element. */
    int32_t outside;

    /* Of a variable. */
    int32_t degree;         /* approximate: a bound on its external degree */
    int32_t next, previous; /* of equal degree; or the next of equal hash, and that hash */
    int32_t follower, last; /* the chain of the unknowns in it */
} vertex;

typedef struct quotient_graph {
    int32_t n;
    vertex *vertices;
    int32_t *lists;
    int32_t *members;
    int64_t members_used, members_room;
    int32_t *elements, element_count; /* those that hold room in `members`, in that order */
    int32_t *first_of_degree, *first_of_hash;
    int32_t least_degree; /* no variable has less */
    int64_t stamp;
    int32_t *order, placed;
} quotient_graph;

static void enlist(quotient_graph *g, int32_t i) {
    vertex *v = &g->vertices[i];
    v->previous = NONE;
    v->next = g->first_of_degree[v->degree];
    if (v->next != NONE) g->vertices[v->next].previous = i;
    g->first_of_degree[v->degree] = i;
    if (v->degree < g->least_degree) g->least_degree = v->degree;
}

static void delist(quotient_graph *g, const vertex *v) {
    if (v->next != NONE) g->vertices[v->next].previous = v->previous;
    if (v->previous != NONE)
        g->vertices[v->previous].next = v->next;
    else
        g->first_of_degree[v->degree] = v->next;
}

static void place(quotient_graph *g, int32_t i) {
    for (; i != NONE; i = g->vertices[i].follower) g->order[g->placed++] = i;
}

/* Garbage collection. An element is no longer than the lists that it replaces, so the live ones fit
 * in the edges' room. */
static void make_room_for_element(quotient_graph *g) {
    if (g->members_used + g->n <= g->members_room) return;
    int32_t live = 0;
    g->members_used = 0;
    for (int32_t k = 0; k < g->element_count; k++) {
        vertex *element = &g->vertices[g->elements[k]];
        if (element->role != ELEMENT) continue;
        memmove(g->members + g->members_used, g->members + element->begin,
                (size_t)element->length * sizeof *g->members);
        element->begin = g->members_used;
        g->members_used += element->length;
        g->elements[live++] = g->elements[k];
    }
    g->element_count = live;
}

static void add_member(quotient_graph *g, vertex *element, int32_t i) {
    vertex *v = &g->vertices[i];
    if (v->role != VARIABLE || v->stamp == g->stamp) return;
    v->stamp = g->stamp;
    delist(g, v);
    g->members[g->members_used++] = i;
    element->weight += v->weight;
}

/* Turns the pivot into the element of all that it touches, which absorbs its own elements. The
 * members are left marked. */
static void form_element(quotient_graph *g, int32_t pivot) {
    make_room_for_element(g);
    vertex *element = &g->vertices[pivot];
    const int32_t *list = g->lists + element->begin;
    element->role = ELEMENT;
    element->begin = g->members_used;
    element->weight = 0;
    g->elements[g->element_count++] = pivot;
    g->stamp++;
    for (int32_t k = 0; k < element->length; k++) {
        vertex *other = &g->vertices[list[k]];
        add_member(g, element, list[k]);
        if (other->role != ELEMENT) continue;
        for (int32_t m = 0; m < other->length; m++)
            add_member(g, element, g->members[other->begin + m]);
        other->role = GONE;
    }
    element->length = (int32_t)(g->members_used - element->begin);
}

/* |L_e \ L_p| for each element e that shares a member with the new one, p. */
static void find_set_differences(quotient_graph *g, const vertex *element) {
    for (int32_t m = 0; m < element->length; m++) {
        const vertex *v = &g->vertices[g->members[element->begin + m]];
        for (int32_t k = 0; k < v->length; k++) {
            vertex *other = &g->vertices[g->lists[v->begin + k]];
            if (other->role != ELEMENT || other == element) continue;
            if (other->stamp != g->stamp) other->outside = other->weight;
            other->stamp = g->stamp;
            other->outside -= v->weight;
        }
    }
}

/* Strikes from a member's list what the new element covers, and adds that. At least one item goes:
 * the pivot, or an element that it absorbed. The degree is left without the new element's part. */
static void update_member(quotient_graph *g, int32_t pivot, int32_t i) {
    vertex *v = &g->vertices[i];
    int32_t *list = g->lists + v->begin;
    int32_t length = 0;
    int64_t degree = 0;
    uint64_t hash = 0;
    for (int32_t k = 0; k < v->length; k++) {
        vertex *other = &g->vertices[list[k]];
        if (list[k] == pivot || (other->role == VARIABLE && other->stamp == g->stamp)) continue;
        /* Aggressive absorption, of an element that lies within the new one. */
        if (other->role == ELEMENT && other->outside == 0) other->role = GONE;
        if (other->role == GONE) continue;
        degree += other->role == ELEMENT ? other->outside : other->weight;
        hash += (uint64_t)list[k];
        list[length++] = list[k];
    }
    if (length == 0) { /* Mass elimination: it touches only the new element. */
        v->role = GONE;
        g->vertices[pivot].weight -= v->weight;
        place(g, i);
        return;
    }
    list[length] = pivot;
    v->length = length + 1;
    v->degree = (int32_t)smaller(v->degree, degree);
    v->previous = (int32_t)(hash % (uint64_t)g->n);
    v->next = g->first_of_hash[v->previous];
    g->first_of_hash[v->previous] = i;
}

static bool lists_only_marked(const quotient_graph *g, const vertex *v) {
    for (int32_t k = 0; k < v->length; k++)
        if (g->vertices[g->lists[v->begin + k]].stamp != g->stamp) return false;
    return true;
}

static void merge_supervariables(quotient_graph *g, int32_t hash) {
    for (int32_t i = g->first_of_hash[hash]; i != NONE; i = g->vertices[i].next) {
        vertex *v = &g->vertices[i];
        if (v->role != VARIABLE || v->next == NONE) continue;
        g->stamp++;
        for (int32_t k = 0; k < v->length; k++)
            g->vertices[g->lists[v->begin + k]].stamp = g->stamp;
        for (int32_t j = v->next; j != NONE; j = g->vertices[j].next) {
            vertex *other = &g->vertices[j];
            if (other->role != VARIABLE || other->length != v->length ||
                !lists_only_marked(g, other))
                continue;
            other->role = GONE;
            v->weight += other->weight;
            g->vertices[v->last].follower = j;
            v->last = other->last;
        }
    }
    g->first_of_hash[hash] = NONE;
}

static void eliminate(quotient_graph *g, int32_t pivot) {
    vertex *element = &g->vertices[pivot];
    delist(g, element);
    place(g, pivot);
    form_element(g, pivot);
    find_set_differences(g, element);
    int32_t *members = g->members + element->begin;
    for (int32_t m = 0; m < element->length; m++) update_member(g, pivot, members[m]);
    for (int32_t m = 0; m < element->length; m++)
        if (g->vertices[members[m]].role == VARIABLE)
            merge_supervariables(g, g->vertices[members[m]].previous);

    int32_t length = 0;
    for (int32_t m = 0; m < element->length; m++) {
        vertex *v = &g->vertices[members[m]];
        if (v->role != VARIABLE) continue;
        const int64_t bound = smaller((int64_t)v->degree + element->weight, g->n - g->placed);
        v->degree = (int32_t)(bound - v->weight);
        enlist(g, members[m]);
        members[length++] = members[m];
    }
    element->length = length;
    g->members_used = element->begin + length;
}

krill_status krill_amd(krill_pool *pool, krill_host_matrix *graph, int32_t *order,
                       krill_fill *fill) {
    const int32_t n = graph->rows;
    krill_arena arena = {.pool = pool};
    quotient_graph g = {.n = n, .lists = graph->columns};
    g.order = order;
    g.members_room = krill_entries_of(graph) + 2 * (int64_t)n;
    g.vertices = krill_arena_take(&arena, n, sizeof *g.vertices);
    g.members = krill_arena_take(&arena, g.members_room, sizeof *g.members);
    g.elements = krill_arena_take(&arena, n, sizeof *g.elements);
    g.first_of_degree = krill_arena_take(&arena, n, sizeof *g.first_of_degree);
    g.first_of_hash = krill_arena_take(&arena, n, sizeof *g.first_of_hash);
    if (arena.ran_out) return krill_arena_close(&arena, KRILL_ERROR_MEMORY);

    for (int32_t i = 0; i < n; i++) g.first_of_degree[i] = g.first_of_hash[i] = NONE;
    for (int32_t i = n - 1; i >= 0; i--) {
        const int32_t degree = (int32_t)(graph->start[i + 1] - graph->start[i]);
        g.vertices[i] = (vertex){.begin = graph->start[i],
                                 .length = degree,
                                 .weight = 1,
                                 .role = VARIABLE,
                                 .degree = degree,
                                 .follower = NONE,
                                 .last = i};
        enlist(&g, i);
    }
    while (g.placed < n) {
        while (g.first_of_degree[g.least_degree] == NONE) g.least_degree++;
        const int32_t pivot = g.first_of_degree[g.least_degree], placed = g.placed;
        eliminate(&g, pivot);
        krill_add_fill(fill, g.placed - placed, g.vertices[pivot].weight);
    }
    return krill_arena_close(&arena, KRILL_SUCCESS);
}
