#include "solvers/precond/kinds.h"

#define KINDS(ROW)                                                                                 \
    ROW(krill_no_preconditioner)                                                                   \
    ROW(krill_jacobi)                                                                              \
    ROW(krill_ilu)                                                                                 \
    ROW(krill_ilut)                                                                                \
    ROW(krill_amg)                                                                                 \
    ROW(krill_direct)                                                                              \
    ROW(krill_split)                                                                               \
    ROW(krill_callers_preconditioner)                                                              \
    ROW(krill_inner_solver)

#define DECLARE(kind) extern const krill_preconditioner_kind kind;
#define NAME(kind) (kind).name,
#define ADDRESS(kind) &(kind),

KINDS(DECLARE)
const char *const krill_precond_names[] = {"auto", KINDS(NAME) NULL};
static const krill_preconditioner_kind *const kinds[] = {NULL, KINDS(ADDRESS)};

const krill_preconditioner_kind *krill_precond_at(int32_t place) {
    return kinds[place];
}

const krill_preconditioner_kind *krill_precond_for(krill_precond_purpose purpose) {
    const krill_preconditioner_kind *const *kind = kinds + 1;
    while ((*kind)->purpose != purpose) kind++;
    return *kind;
}
