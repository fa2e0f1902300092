/* hypre's IJ files, and the plain tables that can look like them. */
#include "tests/fuzz/reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    krill_file *file = read_checked(data, size, 0);
    krill_file_close(&file);
    file = read_checked_with(krill_file_open_table, data, size, 0);
    krill_file_close(&file);
    return 0;
}
