/* The numbers that compiled programs hold: constants, sizes and offsets, on a 64-bit machine. */
#include <krill.h>

#include <stddef.h>

#define SAME(a, b) _Static_assert((a) == (b), #a " has changed")
#define FIELD(type, field, offset, bytes)                                                          \
    _Static_assert(offsetof(type, field) == (offset) &&                                            \
                       sizeof(__typeof__(((type *)0)->field)) == (bytes),                          \
                   #type "." #field " has changed")

/* krill/array.h */
SAME(sizeof(krill_type), 4);
SAME(KRILL_NO_TYPE, -1);
SAME(KRILL_REAL32, 0);
SAME(KRILL_REAL64, 1);
SAME(KRILL_COMPLEX64, 2);
SAME(KRILL_COMPLEX128, 3);
SAME(KRILL_INT32, 4);
SAME(KRILL_INT64, 5);
SAME(KRILL_MAX_RANK, 4);
SAME(KRILL_UNKNOWN_EXTENT, -1);

/* krill/context.h */
SAME(sizeof(krill_backend_kind), 4);
SAME(KRILL_BACKEND_NONE, 0);
SAME(KRILL_BACKEND_CPU, 1);
SAME(KRILL_BACKEND_GPU, 2);

/* krill/file.h */
SAME(sizeof(krill_file_vector_kind), 4);
SAME(KRILL_FILE_RHS, 0);
SAME(KRILL_FILE_GUESS, 1);
SAME(KRILL_FILE_SOLUTION, 2);

/* krill/hooks.h */
SAME(sizeof(krill_memory), 4);
SAME(KRILL_HOST_MEMORY, 0);
SAME(KRILL_DEVICE_MEMORY, 1);

/* krill/matrix.h */
SAME(sizeof(krill_format), 4);
SAME(sizeof(krill_order), 4);
SAME(KRILL_CSR, 1);
SAME(KRILL_CSC, 2);
SAME(KRILL_COO, 3);
SAME(KRILL_BSR, 4);
SAME(KRILL_DENSE, 5);
SAME(KRILL_COLUMN_MAJOR, 0);
SAME(KRILL_ROW_MAJOR, 1);
SAME(KRILL_AS_IS, 0);
SAME(KRILL_TRANSPOSE, 1);
SAME(KRILL_CONJUGATE, 2);
SAME(KRILL_ADJOINT, 3);
SAME(KRILL_EXTENDED, 4);

/* krill/product.h */
SAME(KRILL_SORTED, 8);

/* krill/solver.h */
SAME(sizeof(krill_reason), 4);
SAME(KRILL_REASON_CONVERGED, 1);
SAME(KRILL_REASON_MAX_ITERATIONS, 2);
SAME(KRILL_REASON_STAGNATED, 3);
SAME(KRILL_REASON_DIVERGED, 4);
SAME(KRILL_REASON_BREAKDOWN, 5);
SAME(KRILL_REASON_INDEFINITE, 6);
SAME(KRILL_REASON_NON_FINITE, 7);
SAME(KRILL_REASON_STOPPED, 8);
SAME(KRILL_REASON_ERROR, 9);
SAME(KRILL_NAME_SIZE, 16);
SAME(KRILL_UNMET_SIZE, 32);
SAME(KRILL_MESSAGE_SIZE, 512);

/* krill/sparse_product.h */
SAME(sizeof(krill_mask_kind), 4);
SAME(KRILL_MASK_STRUCTURAL, 0);
SAME(KRILL_MASK_VALUED, 1);

/* krill/status.h */
SAME(sizeof(krill_status), 4);
SAME(KRILL_SUCCESS, 0);
SAME(KRILL_NOT_CONVERGED, 1);
SAME(KRILL_ERROR_NULL, 2);
SAME(KRILL_ERROR_SIZE, 3);
SAME(KRILL_ERROR_TYPE, 4);
SAME(KRILL_ERROR_LENGTH, 5);
SAME(KRILL_ERROR_OPTION, 6);
SAME(KRILL_ERROR_INDEX, 7);
SAME(KRILL_ERROR_VALUE, 8);
SAME(KRILL_ERROR_STATE, 9);
SAME(KRILL_ERROR_TOO_LARGE, 10);
SAME(KRILL_ERROR_MEMORY, 11);
SAME(KRILL_ERROR_NO_GPU, 12);
SAME(KRILL_ERROR_DEVICE, 13);
SAME(KRILL_ERROR_FILE, 14);
SAME(KRILL_ERROR_FORMAT, 15);
SAME(KRILL_ERROR_CALLBACK, 16);

/* krill/storage.h */
SAME(KRILL_PERIODIC_X, 1);
SAME(KRILL_PERIODIC_Y, 2);
SAME(KRILL_PERIODIC_Z, 4);
SAME(KRILL_NEIGHBOURS_ON_RIGHT, 8);

/* krill/triangular.h */
SAME(KRILL_LOWER_TRIANGLE, 0);
SAME(KRILL_UPPER_TRIANGLE, 1);
SAME(KRILL_UNIT_DIAGONAL, 2);

/* krill/vector.h */
SAME(sizeof(krill_arithmetic), 4);
SAME(sizeof(krill_norm_kind), 4);
SAME(sizeof(krill_scan_kind), 4);
SAME(KRILL_ADD, 1);
SAME(KRILL_SUBTRACT, 2);
SAME(KRILL_MULTIPLY, 3);
SAME(KRILL_DIVIDE, 4);
SAME(KRILL_NORM_1, 1);
SAME(KRILL_NORM_2, 2);
SAME(KRILL_NORM_MAX, 3);
SAME(KRILL_INCLUSIVE, 1);
SAME(KRILL_EXCLUSIVE, 2);

FIELD(krill_array, data, 0, 8);
FIELD(krill_array, type, 8, 4);
FIELD(krill_array, rank, 12, 4);
FIELD(krill_array, extent, 16, 32);
FIELD(krill_array, stride, 48, 32);
SAME(sizeof(krill_array), 80);

FIELD(krill_matrix, format, 0, 4);
FIELD(krill_matrix, base, 4, 4);
FIELD(krill_matrix, rows, 8, 8);
FIELD(krill_matrix, cols, 16, 8);
FIELD(krill_matrix, entries, 24, 8);
FIELD(krill_matrix, block, 32, 4);
FIELD(krill_matrix, order, 36, 4);
FIELD(krill_matrix, leading, 40, 8);
FIELD(krill_matrix, row, 48, 80);
FIELD(krill_matrix, column, 128, 80);
FIELD(krill_matrix, values, 208, 80);
SAME(sizeof(krill_matrix), 320);

FIELD(krill_report, converged, 0, 4);
FIELD(krill_report, reason, 4, 4);
FIELD(krill_report, iterations, 8, 8);
FIELD(krill_report, initial_residual, 16, 8);
FIELD(krill_report, residual, 24, 8);
FIELD(krill_report, setup_seconds, 32, 8);
FIELD(krill_report, solve_seconds, 40, 8);
FIELD(krill_report, transfer_seconds, 48, 8);
FIELD(krill_report, peak_bytes, 56, 8);
FIELD(krill_report, backend, 64, 16);
FIELD(krill_report, method, 80, 16);
FIELD(krill_report, precond, 96, 16);
FIELD(krill_report, message, 112, 512);
FIELD(krill_report, removed, 624, 8);
FIELD(krill_report, initial_absolute_residual, 632, 8);
FIELD(krill_report, absolute_residual, 640, 8);
FIELD(krill_report, scaled_residual, 648, 8);
FIELD(krill_report, largest_residual, 656, 8);
FIELD(krill_report, largest_change, 664, 8);
FIELD(krill_report, largest_residual_row, 672, 8);
FIELD(krill_report, largest_change_row, 680, 8);
FIELD(krill_report, unchanged, 688, 4);
FIELD(krill_report, at_floor, 692, 4);
FIELD(krill_report, unmet, 696, 32);
SAME(sizeof(krill_report), 1024);

FIELD(krill_block_rows, row_start, 0, sizeof(krill_array));
FIELD(krill_block_rows, columns, sizeof(krill_array), sizeof(krill_array));
FIELD(krill_block_rows, values, 2 * sizeof(krill_array), sizeof(krill_array));
FIELD(krill_outer_faces, count, 0, 8);
FIELD(krill_outer_faces, cell, 8, sizeof(krill_array));
FIELD(krill_outer_faces, remote, 8 + sizeof(krill_array), sizeof(krill_array));
FIELD(krill_outer_faces, values, 8 + 2 * sizeof(krill_array), sizeof(krill_array));

/* Only the library makes these, so they may grow. */
FIELD(krill_option_description, key, 0, 8);
FIELD(krill_option_description, choices, 8, 8);
FIELD(krill_option_description, by_default, 16, 8);
FIELD(krill_option_description, help, 24, 8);

SAME(KRILL_TYPE_OF((float *)0), KRILL_REAL32);
SAME(KRILL_TYPE_OF((const double *)0), KRILL_REAL64);
SAME(KRILL_TYPE_OF((float _Complex *)0), KRILL_COMPLEX64);
SAME(KRILL_TYPE_OF((double _Complex *)0), KRILL_COMPLEX128);
SAME(KRILL_TYPE_OF((int32_t *)0), KRILL_INT32);
SAME(KRILL_TYPE_OF((int64_t *)0), KRILL_INT64);

int main(void) {
    const double numbers[3] = {0};
    const krill_array view = krill_array_of(numbers, KRILL_REAL64, 3);
    return view.data != numbers || view.rank != 1 || view.extent[0] != 3 || view.stride[0] != 8 ||
           krill_type_size(KRILL_COMPLEX128) != 16 || krill_no_array().type != KRILL_NO_TYPE;
}
