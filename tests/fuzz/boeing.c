/* Harwell-Boeing and Rutherford-Boeing files. */
#include "tests/fuzz/reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    krill_file *file = read_checked(data, size, 0);
    const krill_file *rhs = krill_file_vectors(file, KRILL_FILE_RHS);
    require(!rhs || krill_file_rows(rhs) == krill_file_rows(file),
            "a right-hand side has an element for each row");
    for (int32_t kind = KRILL_FILE_GUESS; kind <= KRILL_FILE_SOLUTION; kind++) {
        const krill_file *x = krill_file_vectors(file, kind);
        require(!x || (krill_file_rows(x) == krill_file_cols(file) &&
                       krill_file_cols(x) == krill_file_cols(rhs)),
                "each right-hand side has one x, with an element for each column");
    }
    krill_file_close(&file);
    return 0;
}
