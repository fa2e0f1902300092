/* PETSc's binary files. */
#include "tests/fuzz/reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    krill_file *file = read_checked(data, size, 0);
    const krill_file *rhs = krill_file_vectors(file, KRILL_FILE_RHS);
    require(!rhs || (krill_file_rows(rhs) == krill_file_rows(file) &&
                     krill_file_type(rhs) == krill_file_type(file)),
            "a right-hand side has an element of the matrix's type for each row");
    krill_file_close(&file);
    return 0;
}
