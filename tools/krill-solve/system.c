#include "tools/krill-solve/system.h"

#include "tools/krill-solve/text.h"

#include <stdlib.h>

bool linear_system_is_complex(const linear_system *system) {
    return system->type == KRILL_COMPLEX128 || system->type == KRILL_COMPLEX64;
}

static system_array array_of_set(vector_set *set) {
    return (system_array){&set->values, set->length * set->count * krill_type_size(set->type)};
}

void linear_system_arrays(linear_system *system, system_array arrays[SYSTEM_ARRAYS]) {
    const int64_t size = krill_type_size(system->type), n = system->rows, entries = system->entries;
    csr_matrix *schur = &system->schur;
    const system_array all[SYSTEM_ARRAYS] = {{(void **)&system->row_start, 4 * (n + 1)},
                                             {(void **)&system->row_indices, 4 * entries},
                                             {(void **)&system->columns, 4 * entries},
                                             {&system->values, size * entries},
                                             {&system->b, size * n},
                                             {&system->x, size * n},
                                             {&system->solution, size * n},
                                             array_of_set(&system->null_space),
                                             array_of_set(&system->modes),
                                             array_of_set(&system->coordinates),
                                             array_of_set(&system->nodes),
                                             array_of_set(&system->fields),
                                             {(void **)&schur->row_start, 8 * (schur->rows + 1)},
                                             {(void **)&schur->columns, 4 * schur->entries},
                                             {&schur->values, size * schur->entries}};
    memcpy(arrays, all, sizeof all);
}

void linear_system_free(linear_system *system) {
    system_array arrays[SYSTEM_ARRAYS];
    linear_system_arrays(system, arrays);
    for (int k = 0; k < SYSTEM_ARRAYS; k++) free(*arrays[k].data);
}

double complex linear_system_value(const linear_system *system, int64_t entry) {
    if (system->type == KRILL_REAL32) return ((const float *)system->values)[entry];
    if (system->type == KRILL_REAL64) return ((const double *)system->values)[entry];
    if (system->type == KRILL_COMPLEX64) return ((const float complex *)system->values)[entry];
    return ((const double complex *)system->values)[entry];
}

int64_t linear_system_block(const linear_system *system, const char *options) {
    const char *value = options_value(options, "block");
    if (!value) value = options_value(system->options, "block");
    const double block = value ? strtod(value + strspn(value, " \t\"'"), NULL) : 0;
    return block >= 1 && block <= INT32_MAX ? (int64_t)block : 0;
}

bool linear_system_list_rows(linear_system *system) {
    if (system->row_indices) return true;
    system->row_indices = allocate(system->entries, KRILL_INT32);
    for (int32_t row = 0; system->row_indices && row < system->rows; row++)
        for (int32_t k = system->row_start[row]; k < system->row_start[row + 1]; k++)
            system->row_indices[k - 1] = row + 1;
    return system->row_indices != NULL;
}
