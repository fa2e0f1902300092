/* Matrices and vectors in files.
 *
 * All arrays here are in host memory. Indices are KRILL_INT32 or KRILL_INT64, counted from `base`,
 * which is 0 or 1. A dense matrix is stored column after column. No call depends on the locale or
 * raises a floating-point exception. */
#ifndef KRILL_FILE_H
#define KRILL_FILE_H

#include <krill/array.h>
#include <krill/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The matrix that a file held. Several threads may copy from one at the same time. */
typedef struct krill_file krill_file;

/* Reads and checks a whole file, gzipped or not; the path "-" is standard input. Its content tells
 * whether it is Matrix Market, Harwell-Boeing, Rutherford-Boeing, PETSc binary, hypre IJ or a plain
 * column of numbers. The path NAME or NAME.00000 stands for all of hypre's parts NAME.00000 and on.
 * A vector is a matrix of one column, and elements are assembled. On failure *file is null, and the
 * message gives the path, the line and the cause: KRILL_ERROR_FILE if the file cannot be read,
 * KRILL_ERROR_FORMAT if it is malformed, and KRILL_ERROR_TOO_LARGE for 2^31 or more rows or
 * columns. */
KRILL_API krill_status krill_file_open(krill_file **file, const char *path);

/* Told from time to time how many of a file's `total` bytes are read; `total` is 0 for a pipe. It
 * runs in the default floating-point environment. A result other than 0 ends the reading with
 * KRILL_ERROR_CALLBACK. */
typedef int32_t krill_file_monitor(void *user, int64_t done, int64_t total);

/* krill_file_open with a monitor, which may be null. `user` is passed back untouched. */
KRILL_API krill_status krill_file_open_monitored(krill_file **file, const char *path,
                                                 krill_file_monitor *monitor, void *user);

/* krill_file_open, where plain numbers may also come in several columns, with a line for each row,
 * as coordinates do. hypre's vectors are then known only by their names. */
KRILL_API krill_status krill_file_open_table(krill_file **file, const char *path);

/* Frees what was read and sets *file to null. Harmless if it is null already. */
KRILL_API krill_status krill_file_close(krill_file **file);

/* The sizes, each 0 for a null file. Entries are counted as krill_file_get_csr gives them. */
KRILL_API int64_t krill_file_rows(const krill_file *file);
KRILL_API int64_t krill_file_cols(const krill_file *file);
KRILL_API int64_t krill_file_entries(const krill_file *file);

/* The krill_type that suits the values: KRILL_COMPLEX128 for a complex file, else KRILL_REAL64. */
KRILL_API int32_t krill_file_type(const krill_file *file);

typedef enum krill_file_vector_kind {
    KRILL_FILE_RHS = 0,
    KRILL_FILE_GUESS = 1,
    KRILL_FILE_SOLUTION = 2
} krill_file_vector_kind;

/* The vectors of a krill_file_vector_kind that came with a Harwell-Boeing or PETSc matrix, as a
 * file with a column for each; null if there are none. It belongs to `file`, and lasts as long. */
KRILL_API const krill_file *krill_file_vectors(const krill_file *file, int32_t kind);

/* Copies the matrix out as CSR with rows + 1 row starts: both triangles, sorted columns, duplicates
 * summed, stored zeros kept. A pattern's entries are 1. `values` may have any value type, but a
 * complex file needs a complex one (KRILL_ERROR_TYPE). An index or a value too large for its
 * type is KRILL_ERROR_TOO_LARGE. A call that fails writes nothing. */
KRILL_API krill_status krill_file_get_csr(const krill_file *file, int32_t base,
                                          krill_array row_start, krill_array columns,
                                          krill_array values);

/* The same as coordinate entries, in the same order. */
KRILL_API krill_status krill_file_get_coo(const krill_file *file, int32_t base, krill_array rows,
                                          krill_array columns, krill_array values);

/* The same as rows * cols values, with zeros where the file has no entry. */
KRILL_API krill_status krill_file_get_dense(const krill_file *file, krill_array values);

/* Writes a CSR matrix as a general Matrix Market file whose values read back exactly. The path "-"
 * is standard output, and one that ends in ".gz" is compressed. An old file is replaced only once
 * the new one is complete; a device or a pipe is written in place. KRILL_ERROR_INDEX names the
 * first row at fault, and KRILL_ERROR_FILE gives the system's reason, such as a full disk. */
KRILL_API krill_status krill_file_write_csr(const char *path, int64_t rows, int64_t cols,
                                            int32_t base, krill_array row_start,
                                            krill_array columns, krill_array values);

/* The same for rows * cols values, as an array file. A vector has one column. */
KRILL_API krill_status krill_file_write_dense(const char *path, int64_t rows, int64_t cols,
                                              krill_array values);

#ifdef __cplusplus
}
#endif

#endif
