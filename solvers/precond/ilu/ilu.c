/* Incomplete factorization with no fill, in the caller's ordering: ILU(0), and for CG its Hermitian
 * form IC(0), which factors the upper triangle alone. If a pivot fails, it starts again with a
 * larger shift of the diagonal. The last shift makes every row dominant, which cannot fail.
 *
 * With `block` it is block ILU(0), which is ILU(0) of the decoupled matrix: that has full blocks,
 * and identities on its diagonal. Definite blocks need no pivoting, so for CG they are only filled.
 */
#include "kernels/factor/ilu.h"
#include "solvers/precond/ilu/decouple.h"
#include "src/matrix/transpose.h"
#include "src/matrix/triangular.h"
#include "src/runtime/error.h"

#include <inttypes.h>
#include <stdio.h>

static const double first_shift = 0x1p-10, robust_shift = 0x1p-4, last_shift = 4;

typedef struct ilu {
    bool is_hermitian, is_robust;
    bool has_lost_scaling; /* in a refresh */
    int32_t trisolve;
    double weight;

    krill_decoupling decoupling;
    krill_factors factors;
    krill_indices lower_source, upper_source; /* of their values, in the assembly */

    double shift;
    int64_t raised_row; /* the first, in the caller's base, or -1 */
} ilu;

static krill_status try_shift(const ilu *self, const krill_subject *subject, const void *values,
                              void *upper_sums, krill_maxima *found) {
    const krill_space *space = &subject->space;
    krill_context *context = space->context;
    const krill_triangle *lower = &self->factors.lower;
    const krill_triangle *upper = &self->factors.upper;
    krill_gather_triangle(upper, self->upper_source, values);
    krill_gather_triangle(lower, self->lower_source, values);

    krill_row_flags *flags = NULL;
    if (lower->tiled.ticket && lower->pattern.entries > KRILL_TILE_DEPTH * space->length) {
        const size_t bytes = sizeof *flags + (size_t)space->length;
        flags = krill_borrow(context, 1, bytes);
        if (!flags) return KRILL_ERROR_MEMORY;
        context->backend->runtime.zero(context->backend, flags, bytes);
    }

    /* The tolerance is near epsilon^(2/3): a pivot that should be zero holds the rounding errors of
     * all the rows before it. */
    const krill_factor_rows_args args = {
        .pattern = self->decoupling.pattern,
        .values = values,
        .lower = lower->pattern,
        .upper = upper->pattern,
        .schedule = lower->tiled.schedule,
        .tasks = lower->tasks,
        .lower_values = lower->values,
        .upper_values = upper->values,
        .inverse_pivots = upper->inverse_diagonal,
        .is_hermitian = self->is_hermitian,
        .weight = self->weight,
        .upper_sums = upper_sums,
        .shift = self->shift,
        .tolerance = krill_is_single(space->type) ? 0x1p-16 : 0x1p-35,
        .largest =
            subject->facts->largest > 0 && !self->decoupling.inverses ? subject->facts->largest : 1,
        .may_stop = self->shift < last_shift,
        .maxima = krill_zeroed_maxima(context),
        .flags = flags};
    context->backend->ilu[space->type].factor_rows(context->backend, lower->pattern.rows, &args);
    krill_give_back(context, flags);
    return krill_fetch(context, found, args.maxima, sizeof *found);
}

static krill_status factor(ilu *self, const krill_subject *subject, const void *values) {
    const krill_space *space = &subject->space;
    const int32_t base = subject->options->common.base;
    void *upper_sums = krill_borrow(space->context, self->weight > 0 ? space->length : 0,
                                    krill_element_size(space));
    if (!upper_sums) return KRILL_ERROR_MEMORY;

    krill_maxima found;
    self->shift = self->is_robust ? robust_shift : 0;
    for (;;) {
        KRILL_TRY(try_shift(self, subject, values, upper_sums, &found));
        const int64_t bad_row = krill_first_noted(found.slot[KRILL_FIRST_BAD_PIVOT]);
        if (bad_row < 0) break;
        if (self->shift >= last_shift)
            return KRILL_FAIL(KRILL_ERROR_VALUE,
                              "the values in or before row %" PRId64 " are too large or too small "
                              "for %s, so precond=ilu cannot be used",
                              bad_row + base, krill_type_name(space->type));
        self->shift = self->shift > 0 ? 2 * self->shift : first_shift;
    }
    const int64_t raised_row = krill_first_noted(found.slot[KRILL_FIRST_RAISED_PIVOT]);
    self->raised_row = raised_row < 0 ? -1 : raised_row + base;
    krill_give_back(space->context, upper_sums);
    krill_load_triangle(&self->factors.lower);
    krill_load_triangle(&self->factors.upper);
    return KRILL_SUCCESS;
}

/* If a diagonal block is singular, a shift must do in place of the scaling. */
static krill_status refresh(void *state, const krill_subject *subject) {
    ilu *self = state;
    const void *values = NULL;
    krill_status status = krill_decouple(&self->decoupling, subject, &values);
    if (status == KRILL_ERROR_VALUE) {
        self->has_lost_scaling = true;
        self->decoupling.inverses = NULL;
        status = krill_decouple(&self->decoupling, subject, &values);
    }
    KRILL_TRY(status);
    KRILL_TRY(factor(self, subject, values));
    if (values != subject->values) krill_give_back(subject->space.context, values);
    return KRILL_SUCCESS;
}

static krill_status build(void *state, const krill_subject *subject) {
    ilu *self = state;
    krill_context *context = subject->space.context;
    const krill_csr *pattern = &self->decoupling.pattern;
    const int64_t block = krill_block_of(subject->options);
    *self = (ilu){.is_hermitian = subject->is_definite,
                  .is_robust = subject->is_robust,
                  .trisolve = subject->options->common.trisolve,
                  .weight = subject->options->modified};
    self->decoupling.pattern = subject->assembly->pattern;
    if (block > 1 && block <= KRILL_LARGEST_DECOUPLED_NODE && subject->space.length % block == 0)
        KRILL_TRY(
            krill_plan_decoupling(subject, (int32_t)block, !self->is_hermitian, &self->decoupling));
    krill_csr lower;
    krill_csr upper;
    KRILL_TRY(krill_extract_triangle(context, pattern, true, &upper, &self->upper_source));
    if (self->is_hermitian && !subject->facts->has_no_lone_entry) {
        KRILL_TRY(krill_transpose_triangle(context, &upper, self->upper_source, &lower,
                                           &self->lower_source));
    } else {
        KRILL_TRY(krill_extract_triangle(context, pattern, false, &lower, &self->lower_source));
    }
    KRILL_TRY(krill_analyse_factors(&subject->space, &lower, &upper,
                                    self->is_hermitian || subject->facts->has_no_lone_entry,
                                    self->trisolve, &self->factors));
    KRILL_TRY(refresh(self, subject));
    self->has_lost_scaling = false;
    return KRILL_SUCCESS;
}

static bool suits(const void *state, const krill_subject *subject) {
    const ilu *self = state;
    return self->is_hermitian == subject->is_definite && self->is_robust == subject->is_robust &&
           self->trisolve == subject->options->common.trisolve &&
           self->weight == subject->options->modified && !self->has_lost_scaling;
}

static void apply(const krill_operator *m, const void *x, void *y) {
    const ilu *self = m->data;
    krill_solve_factors(&self->factors,
                        krill_decouple_vector(&self->decoupling, &m->space, x, m->skip), y,
                        m->skip);
}

static krill_operator as_operator(const void *state, const krill_space *space) {
    return (krill_operator){.space = *space, .data = state, .apply = apply};
}

static void remark(const void *state, char *text, size_t size) {
    const ilu *self = state;
    if (self->shift > 0)
        (void)snprintf(text, size, "; the diagonal was shifted by %.3g", self->shift);
    else if (self->raised_row >= 0)
        (void)snprintf(text, size, "; the zero pivot of row %" PRId64 " was shifted",
                       self->raised_row);
    else if (size > 0)
        text[0] = '\0';
}

const krill_preconditioner_kind krill_ilu = {.name = "ilu",
                                             .purpose = KRILL_FOR_GENERAL,
                                             .costs = {.iteration = 3, .solve = 1000, .refresh = 3},
                                             .needs_matrix = true,
                                             .state_size = sizeof(ilu),
                                             .build = build,
                                             .refresh = refresh,
                                             .suits = suits,
                                             .as_operator = as_operator,
                                             .remark = remark};
