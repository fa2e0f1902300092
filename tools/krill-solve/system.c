#include "tools/krill-solve/system.h"

#include "tools/krill-solve/text.h"

#include <stdlib.h>

bool linear_system_is_complex(const linear_system *system) {
    return system->type == KRILL_COMPLEX128 || system->type == KRILL_COMPLEX64;
}

void linear_system_free(linear_system *system) {
    free(system->row_start);
    free(system->row_indices);
    free(system->columns);
    free(system->values);
    free(system->b);
    free(system->x);
    free(system->solution);
    free(system->null_space.values);
    free(system->modes.values);
    free(system->coordinates.values);
    free(system->nodes.values);
    free(system->fields.values);
    free(system->schur.row_start);
    free(system->schur.columns);
    free(system->schur.values);
}

double complex linear_system_value(const linear_system *system, int64_t entry) {
    if (system->type == KRILL_REAL32) return ((const float *)system->values)[entry];
    if (system->type == KRILL_REAL64) return ((const double *)system->values)[entry];
    if (system->type == KRILL_COMPLEX64) return ((const float complex *)system->values)[entry];
    return ((const double complex *)system->values)[entry];
}

bool linear_system_list_rows(linear_system *system) {
    if (system->row_indices) return true;
    system->row_indices = allocate(system->entries, KRILL_INT32);
    for (int32_t row = 0; system->row_indices && row < system->rows; row++)
        for (int32_t k = system->row_start[row]; k < system->row_start[row + 1]; k++)
            system->row_indices[k - 1] = row + 1;
    return system->row_indices != NULL;
}
