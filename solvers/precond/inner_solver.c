/* Another solver for the same matrix as the preconditioner: an inner-outer iteration. */
#include "solvers/precond/nesting.h"

typedef struct inner_solver {
    const krill_nesting *calls;
    krill_nested *solver;
} inner_solver;

static krill_status build(void *state, const krill_subject *subject) {
    inner_solver *self = state;
    self->calls = subject->nesting;
    const krill_nest nest = {.prefix = "inner",
                             .space = subject->space,
                             .pattern = &subject->assembly->pattern,
                             .values = subject->values};
    return self->calls->create(subject, &nest, &self->solver);
}

static krill_status refresh(void *state, const krill_subject *subject) {
    const inner_solver *self = state;
    return self->calls->update(self->solver, subject->values);
}

static bool suits(const void *state, const krill_subject *subject) {
    const inner_solver *self = state;
    return self->calls->suits(self->solver, subject);
}

static krill_operator as_operator(const void *state, const krill_space *space) {
    (void)space;
    const inner_solver *self = state;
    return self->calls->as_operator(self->solver);
}

static void release(void *state) {
    const inner_solver *self = state;
    if (self->solver) self->calls->release(self->solver);
}

static bool varies(const krill_options *options) {
    (void)options;
    return true;
}

/* A refresh is free here, since the inner solver decides what to reuse. */
const krill_preconditioner_kind krill_inner_solver = {.name = "solver",
                                                      .costs = {.iteration = 30},
                                                      .needs_matrix = true,
                                                      .varies = varies,
                                                      .state_size = sizeof(inner_solver),
                                                      .build = build,
                                                      .refresh = refresh,
                                                      .suits = suits,
                                                      .as_operator = as_operator,
                                                      .release = release};
