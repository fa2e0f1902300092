/* Threshold ILU: P R A C Q is about L U, for scalings R and C and permutations P and Q. It is set
 * up on the host, and applied on the back end as M = C Q U^-1 L^-1 P R. */
#include "kernels/factor/block_jacobi.h"
#include "solvers/precond/ilut/arrangement.h"
#include "solvers/precond/ilut/transfer.h"
#include "src/runtime/error.h"
#include "src/runtime/gather.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct ilut {
    /* What it was built for. */
    double fill, drop;
    int32_t trisolve;
    bool is_robust;

    /* On the host. */
    krill_arrangement arrangement;
    krill_crout_plan plan; /* of the build, from which each refresh starts */
    double shift;          /* of the values in force, as is the next */
    int32_t replaced;

    /* On the back end. */
    krill_factors factors;
    void *row_at, *step_of_column;
    void *row_scale, *column_scale;
    void *scaled, *permuted; /* work vectors */
} ilut;

static krill_status send_scale(krill_arena *arena, const krill_space *space, int32_t width,
                               const krill_scaling *scaling, const double *logarithms, void *to) {
    double *scale = krill_arena_take(arena, space->length * width, sizeof *scale);
    if (!scale) return KRILL_ERROR_MEMORY;
    for (int64_t k = 0; k < space->length; k++)
        scale[k * width] = ldexp(1, krill_exponent_of(scaling, logarithms[k]));
    return krill_send_values(space, scale, space->length, to);
}

static krill_status send_values(krill_arena *arena, ilut *self, const krill_space *space,
                                const krill_crout_plan *plan, const krill_host_factors *factors) {
    const krill_scaling *scaling = &self->arrangement.scaling;
    const int32_t width = factors->lower.width;
    self->shift = plan->shift;
    self->replaced = factors->replaced;
    KRILL_TRY(send_scale(arena, space, width, scaling, scaling->row, self->row_scale));
    KRILL_TRY(send_scale(arena, space, width, scaling, scaling->column, self->column_scale));
    return krill_send_factor_values(arena, factors, &self->factors);
}

static krill_status send_structure(krill_arena *arena, ilut *self, const krill_space *space,
                                   const krill_host_factors *factors) {
    krill_context *context = space->context;
    const int64_t n = space->length;
    const krill_pivots *pivots = &self->arrangement.pivots;
    self->row_scale = krill_keep(context, n, krill_element_size(space));
    self->column_scale = krill_keep(context, n, krill_element_size(space));
    self->scaled = krill_keep(context, n, krill_element_size(space));
    self->permuted = krill_keep(context, n, krill_element_size(space));
    int32_t *step_of = krill_arena_take(arena, n, sizeof *step_of);
    if (!self->row_scale || !self->column_scale || !self->scaled || !self->permuted || !step_of)
        return KRILL_ERROR_MEMORY;
    for (int32_t k = 0; k < n; k++) step_of[pivots->column_at[k]] = k;
    KRILL_TRY(krill_keep_copy(context, pivots->row_at, n, sizeof(int32_t), &self->row_at));
    KRILL_TRY(krill_keep_copy(context, step_of, n, sizeof *step_of, &self->step_of_column));
    return krill_send_factor_pattern(space, factors, self->trisolve, &self->factors);
}

/* The factors always have their diagonal. */
static int64_t bound_for(const krill_host_matrix *a, double fill) {
    static const double USUAL = 10;
    const double wanted = fmin(fill < 0 ? USUAL : fill, a->rows) * (double)krill_entries_of(a);
    return larger((int64_t)fmin(wanted, 0x1p62), a->rows);
}

/* Unless told otherwise, it drops nothing from factors that fit, if they take little work or the
 * caller has named their bound. */
static double tolerance_for(const ilut *self, const krill_host_matrix *a) {
    static const double USUAL = 0.01, FLOPS_THAT_ARE_FEW = 150; /* for an entry of the matrix */
    if (self->is_robust) return 0;
    if (self->drop >= 0) return self->drop;
    const krill_fill *fill = &self->arrangement.fill;
    const bool is_cheap = fill->squares <= FLOPS_THAT_ARE_FEW * (double)krill_entries_of(a);
    return (is_cheap || self->fill >= 0) && 2 * fill->entries <= (double)bound_for(a, self->fill)
               ? 0
               : USUAL;
}

static krill_status build_in(krill_arena *arena, ilut *self, const krill_subject *subject) {
    const krill_space *space = &subject->space;
    krill_host_matrix a;
    krill_crout_input input;
    krill_host_factors factors;
    KRILL_TRY(krill_fetch_host_matrix(arena, subject, &a));
    KRILL_TRY(krill_arrange(arena, &a, &self->arrangement, &input));
    self->plan = (krill_crout_plan){tolerance_for(self, &a), 0, bound_for(&a, self->fill), true};
    KRILL_TRY(krill_crout(arena, &input, &self->plan, &factors));
    krill_adopt_pivots(&self->arrangement, &factors);
    KRILL_TRY(send_structure(arena, self, space, &factors));
    return send_values(arena, self, space, &self->plan, &factors);
}

static krill_status build(void *state, const krill_subject *subject) {
    ilut *self = state;
    self->fill = subject->options->fill;
    self->drop = subject->options->drop;
    self->trisolve = subject->options->common.trisolve;
    self->is_robust = subject->is_robust;
    self->arrangement =
        (krill_arrangement){.type = subject->space.type, .is_hermitian = subject->is_definite};
    krill_arena arena = {.pool = &subject->space.context->host.pool};
    return krill_arena_close(&arena, build_in(&arena, self, subject));
}

static krill_status refresh_in(krill_arena *arena, ilut *self, const krill_subject *subject) {
    const krill_space *space = &subject->space;
    krill_host_matrix a;
    krill_crout_input input;
    krill_host_factors factors;
    krill_crout_plan plan = self->plan;
    plan.may_pivot = false;
    KRILL_TRY(krill_fetch_host_matrix(arena, subject, &a));
    KRILL_TRY(krill_rearrange(arena, &a, &self->arrangement, &input));
    KRILL_TRY(krill_crout(arena, &input, &plan, &factors));
    KRILL_TRY(krill_fit_to_triangle(arena, &self->factors.lower, &factors.lower));
    KRILL_TRY(krill_fit_to_triangle(arena, &self->factors.upper, &factors.upper));
    if (factors.replaced == 0) self->arrangement.missing = 0;
    return send_values(arena, self, space, &plan, &factors);
}

static krill_status refresh(void *state, const krill_subject *subject) {
    krill_arena arena = {.pool = &subject->space.context->host.pool};
    return krill_arena_close(&arena, refresh_in(&arena, state, subject));
}

static bool suits(const void *state, const krill_subject *subject) {
    const ilut *self = state;
    return self->fill == subject->options->fill && self->drop == subject->options->drop &&
           self->trisolve == subject->options->common.trisolve &&
           self->arrangement.is_hermitian == subject->is_definite &&
           (self->is_robust || !subject->is_robust);
}

/* Blocks of one, since that kernel heeds `skip`: a skipped application must leave y as it was. */
static void scale(const krill_operator *m, const void *factors, const void *x, void *y) {
    krill_backend *backend = m->space.context->backend;
    const krill_multiply_blocks_args args = {
        .block = 1, .blocks = factors, .x = x, .y = y, .skip = m->skip};
    backend->block_jacobi[m->space.type].multiply_blocks(backend, m->space.length, &args);
}

static void permute(const krill_space *space, void *source, const void *x, void *y) {
    krill_gather_elements(space->context, space->type, space->length, (krill_indices){source, 0, 0},
                          x, y);
}

static void apply(const krill_operator *m, const void *x, void *y) {
    const ilut *self = m->data;
    scale(m, self->row_scale, x, self->scaled);
    permute(&m->space, self->row_at, self->scaled, self->permuted);
    krill_solve_factors(&self->factors, self->permuted, self->permuted, m->skip);
    permute(&m->space, self->step_of_column, self->permuted, self->scaled);
    scale(m, self->column_scale, self->scaled, y);
}

static krill_operator as_operator(const void *state, const krill_space *space) {
    return (krill_operator){.space = *space, .data = state, .apply = apply};
}

static void remark(const void *state, char *text, size_t size) {
    const ilut *self = state;
    char replaced[64] = "", shifted[64] = "";
    if (self->replaced > 0)
        (void)snprintf(replaced, sizeof replaced, "; %" PRId32 " tiny %s replaced", self->replaced,
                       self->replaced == 1 ? "pivot was" : "pivots were");
    if (self->shift > 0)
        (void)snprintf(shifted, sizeof shifted, "; the diagonal was shifted by %.2g", self->shift);
    (void)snprintf(text, size, "%s%s%s",
                   self->arrangement.missing > 0 ? "; the matrix is structurally singular" : "",
                   replaced, shifted);
}

/* The robust form drops only what `fill` forces it to. */
static bool retries(const krill_options *options, int32_t type) {
    (void)type;
    return options->drop != 0;
}

/* Its set-up is serial, and may take a kilobyte of host memory for each entry. */
const krill_preconditioner_kind krill_ilut = {
    .name = "ilut",
    .purpose = KRILL_FOR_HARD,
    .costs = {.iteration = 8, .solve = 2000, .robust_solve = 2000, .refresh = 30, .rebuild = 100},
    .most_entries = 10000000,
    .needs_matrix = true,
    .retries = retries,
    .state_size = sizeof(ilut),
    .build = build,
    .refresh = refresh,
    .suits = suits,
    .as_operator = as_operator,
    .remark = remark};
