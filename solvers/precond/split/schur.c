#include "solvers/precond/split/schur.h"
#include "solvers/precond/split/blocks.h"
#include "solvers/precond/split/crossings.h"
#include "solvers/precond/split/solvers.h"
#include "solvers/precond/split/stages.h"
#include "src/runtime/error.h"

#include <inttypes.h>

static uint32_t primal_fields(const krill_split_state *self) {
    return krill_up_to(self->count - 1);
}

/* Lagrange multipliers touch few unknowns, and A may be singular without them. Where A is a
 * viscous operator, S is near a mass matrix over the viscosity, for which its diagonal stands. With
 * inertia or convection it is not. The commutator covers those, if D is zero. */
static krill_status choose_for_saddle(krill_split_state *self, const krill_subject *subject,
                                      const krill_row_statistics *statistics) {
    const uint32_t last = krill_just(self->count);
    const int64_t constraints = self->solvers[self->count].rows->in_all;
    int64_t touched = 0, touching = 0, stabilized = 0;
    KRILL_TRY(krill_count_touching(self, primal_fields(self), last, &touched));
    KRILL_TRY(krill_count_touching(self, last, primal_fields(self), &touching));
    KRILL_TRY(krill_count_touching(self, last, last, &stabilized));
    if (2 * touching < constraints && !self->is_alone)
        return KRILL_FAIL(KRILL_ERROR_VALUE,
                          "the matrix is no saddle point, since only %" PRId64 " of its %" PRId64
                          " constraints touch the other unknowns",
                          touching, constraints);
    const double primal =
        (double)((self->is_alone ? self->space.length : krill_rows_in_all(&self->space)) -
                 constraints);
    const bool is_viscous = 2 * statistics->balanced >= statistics->coupled - (double)constraints &&
                            krill_is_nearly_hermitian(self->space.type, subject->facts);
    self->schur = 2 * (double)touched < primal   ? KRILL_SCHUR_AUGMENTED
                  : is_viscous                   ? KRILL_SCHUR_DIAGONAL
                  : 2 * stabilized > constraints ? KRILL_SCHUR_EXPLICIT
                                                 : KRILL_SCHUR_LSC;
    return KRILL_SUCCESS;
}

static krill_status invert_diagonal(krill_split_state *self, const krill_subject *subject) {
    krill_context *context = self->space.context;
    const krill_invert_diagonal_args args = {self->matrix, primal_fields(self), self->factors,
                                             krill_zeroed_maxima(context)};
    krill_fields_kernels_of(self)->invert_diagonal(context->backend, self->space.length, &args);
    krill_maxima found;
    KRILL_TRY(krill_fetch(context, &found, args.maxima, sizeof found));
    const int64_t row = krill_first_noted(found.slot[0]);
    if (row < 0) return KRILL_SUCCESS;
    return KRILL_FAIL(KRILL_ERROR_VALUE,
                      "row %" PRId64 " has a zero on the diagonal, but is not in the last field, "
                      "where a Schur form needs the constraints",
                      krill_first_row(&self->space) + row + subject->options->common.base);
}

krill_status krill_refresh_schur(krill_split_state *self, const krill_subject *subject) {
    KRILL_TRY(invert_diagonal(self, subject));
    for (int32_t field = self->count; field > 0; field--)
        KRILL_TRY(krill_fill_field(self, subject, field));
    return KRILL_SUCCESS;
}

static double sign_of(const krill_split_state *self, int32_t field) {
    const krill_value_facts *facts = self->nesting->facts(self->solvers[field].nested);
    return facts->largest_inverses[1] > facts->largest_inverses[0] ? -1 : 1;
}

/* The least-squares commutator: S^-1 is about -E^-1 C Q A Q B E^-1, where Q is the inverse of A's
 * diagonal and E = -C Q B. Each of the last three stages brings a minus. */
static krill_status add_commutator(krill_split_state *self, krill_split_stage last) {
    const uint32_t primal = primal_fields(self), constraints = krill_just(self->count);
    KRILL_TRY(krill_add_stage(self, constraints, 0, (krill_split_stage){.solver = last.solver}));
    KRILL_TRY(krill_add_stage(self, primal, constraints, (krill_split_stage){.ignores_x = true}));
    KRILL_TRY(krill_add_stage(self, primal, primal, (krill_split_stage){.ignores_x = true}));
    last.ignores_x = true;
    return krill_add_stage(self, constraints, primal, last);
}

/* The inverse of [A B; 0 S], or for a method that needs a definite one, of [A 0; 0 +-S]. One cycle
 * falls short of A^-1, which a smaller weight for S^-1 makes up for. A first field that lacks its
 * crossing entries gets a second step, with the residual of all of them, unless the result must be
 * definite. */
static krill_status add_stages(krill_split_state *self, double sign) {
    static const double WEIGHT_OF_DIAGONAL = 0.35, WEIGHT_OF_SECOND_STEP = 0.9;
    const bool is_augmented = self->schur == KRILL_SCHUR_AUGMENTED;
    krill_split_stage last = {.solver = &self->solvers[self->count], .weight = sign};
    if (is_augmented) last.weight *= KRILL_AUGMENTATION;
    if (self->schur == KRILL_SCHUR_DIAGONAL) last.weight *= WEIGHT_OF_DIAGONAL;
    KRILL_TRY(self->schur == KRILL_SCHUR_LSC
                  ? add_commutator(self, last)
                  : krill_add_stage(self, krill_just(self->count), 0, last));
    for (int32_t field = 1; field < self->count; field++) {
        const uint32_t coupled =
            self->is_definite ? 0 : krill_just(self->count) | krill_up_to(field - 1);
        const krill_split_stage stage = {.solver = &self->solvers[field],
                                         .coupling_weight =
                                             is_augmented && self->count == 2 ? 2 : 1};
        KRILL_TRY(krill_add_stage(self, krill_just(field), coupled, stage));
    }
    if (!self->is_crossing || self->is_definite) return KRILL_SUCCESS;
    return krill_add_stage(self, krill_just(1), krill_up_to(2),
                           (krill_split_stage){.solver = &self->solvers[1],
                                               .weight = WEIGHT_OF_SECOND_STEP,
                                               .adds = true});
}

static krill_matrix_source source_of_schur(int32_t schur) {
    if (schur == KRILL_AUTO) return KRILL_GIVEN_SCHUR;
    return schur == KRILL_SCHUR_EXPLICIT || schur == KRILL_SCHUR_LSC ? KRILL_ELIMINATED
                                                                     : KRILL_DIAGONAL_OF_ELIMINATED;
}

krill_status krill_build_schur(krill_split_state *self, const krill_subject *subject,
                               const krill_row_statistics *statistics, bool is_given) {
    const int32_t last = self->count;
    const bool is_preset = self->form == KRILL_SPLIT_SADDLE;
    KRILL_TRY(krill_rows_of(self, krill_just(last), &self->solvers[last].rows));
    if (!krill_keep_vector(&self->space, &self->factors)) return KRILL_ERROR_MEMORY;
    KRILL_TRY(invert_diagonal(self, subject));
    self->schur = self->options.schur;
    if (self->schur == KRILL_AUTO && !is_given && !is_preset) self->schur = KRILL_SCHUR_EXPLICIT;
    if (self->schur == KRILL_AUTO && !is_given)
        KRILL_TRY(choose_for_saddle(self, subject, statistics));
    const bool is_augmented = self->schur == KRILL_SCHUR_AUGMENTED;
    if (is_preset && last == 2 && !is_augmented &&
        self->nesting->may_be_cycle(subject->options, "field1"))
        KRILL_TRY(krill_find_crossings(self));
    for (int32_t field = 1; field < last; field++)
        KRILL_TRY(krill_plan_field(self, subject, field,
                                   is_augmented ? KRILL_ELIMINATED : KRILL_OWN_BLOCK,
                                   krill_just(last)));
    KRILL_TRY(
        krill_plan_field(self, subject, last, source_of_schur(self->schur), primal_fields(self)));
    KRILL_TRY(krill_refresh_schur(self, subject));
    self->first_sign = sign_of(self, 1);
    self->last_sign = sign_of(self, last);
    double wanted = self->is_definite ? self->first_sign : self->last_sign;
    /* Codes differ in whether C is B^T or -B^T, and mostly give a positive matrix for S. */
    if (self->schur == KRILL_AUTO && !self->is_definite)
        KRILL_TRY(krill_sign_of_elimination(self, primal_fields(self), &wanted));
    return add_stages(self, wanted * self->last_sign);
}

bool krill_schur_suits(const krill_split_state *self, const krill_subject *subject) {
    return self->first_sign == sign_of(self, 1) && self->last_sign == sign_of(self, self->count) &&
           (!self->is_crossing || self->nesting->may_be_cycle(subject->options, "field1"));
}
