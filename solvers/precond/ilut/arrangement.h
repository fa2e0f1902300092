/* The preprocessing of ILUT: Ruiz equilibration, MC64 matching and scaling, and AMD ordering. */
#ifndef KRILL_SOLVERS_PRECOND_ILUT_ARRANGEMENT_H
#define KRILL_SOLVERS_PRECOND_ILUT_ARRANGEMENT_H

#include "solvers/precond/host/amd.h"
#include "solvers/precond/ilut/crout.h"
#include "solvers/precond/ilut/scaling.h"

/* The row and the column of the pivot at each step. */
typedef struct krill_pivots {
    int32_t *row_at, *column_at;
} krill_pivots;

typedef struct krill_arrangement {
    int32_t type;
    bool is_hermitian; /* whether rows and columns are treated alike */
    krill_scaling scaling;
    int32_t missing; /* the deficiency in structural rank */
    krill_pivots pivots;
    krill_fill fill; /* of complete factors in that order */
} krill_arrangement;

/* Scales `a` in place. The arrangement comes with its type and is_hermitian, and its arrays are
 * kept in the arena's pool for the current owner. */
krill_status krill_arrange(krill_arena *arena, krill_host_matrix *a, krill_arrangement *arrangement,
                           krill_crout_input *input);

/* Takes in the exchanges of columns that a factorization has made. It overwrites their list. */
void krill_adopt_pivots(krill_arrangement *arrangement, const krill_host_factors *factors);

/* Scales new values in place, with new factors if need be, and puts them in the pivots' order. */
krill_status krill_rearrange(krill_arena *arena, krill_host_matrix *a,
                             krill_arrangement *arrangement, krill_crout_input *input);

#endif
