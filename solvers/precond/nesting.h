/* Whole solvers as operators, for a preconditioner to own. The solver that it serves provides them.
 */
#ifndef KRILL_SOLVERS_PRECOND_NESTING_H
#define KRILL_SOLVERS_PRECOND_NESTING_H

#include "solvers/precond/preconditioner.h"

typedef struct krill_nested krill_nested;

/* What a nested solver is for. The texts and the pattern, whose rows are sorted, outlast it. One
 * for the subject's own pattern also gets its hooks, `block` and `nullspace`. */
typedef struct krill_nest {
    const char *prefix;   /* of its options, or null if the caller can give it none */
    const char *defaults; /* options that those override, or null */
    bool is_part; /* it applies its preconditioner once, unless it is given a method or a bound */
    krill_space space;
    const krill_csr *pattern;
    const void *values;
    int64_t block;    /* or 0 */
    bool takes_modes; /* the subject's, if they fit */
} krill_nest;

typedef struct krill_nesting {
    /* Whether the caller's options leave a part free to be one cycle of multigrid. */
    bool (*may_be_cycle)(const krill_options *outer, const char *prefix);

    /* *made is to be released, after a failure too. */
    krill_status (*create)(const krill_subject *subject, const krill_nest *nest,
                           krill_nested **made);
    krill_status (*update)(krill_nested *nested, const void *values);

    /* Whether it would have the same options and hooks now, and no update has moved its arrays. */
    bool (*suits)(const krill_nested *nested, const krill_subject *subject);

    const krill_value_facts *(*facts)(const krill_nested *nested);
    const krill_preconditioner_kind *(*precond)(const krill_nested *nested);

    /* y is the solution for x, from zero, as far as it came. */
    krill_operator (*as_operator)(krill_nested *nested);
    void (*release)(krill_nested *nested);
} krill_nesting;

#endif
