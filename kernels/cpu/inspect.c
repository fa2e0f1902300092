#include "kernels/cpu/loops.h"

#include "kernels/common/inspect.inc"

KRILL_CPU_SURVEY(check_row_start)
KRILL_CPU_SURVEY_ENTRIES(check_columns)
KRILL_CPU_SURVEY(check_coordinates)

void krill_cpu_add_inspect(krill_backend *backend) {
    backend->inspect = (krill_inspect_kernels){.check_row_start = check_row_start,
                                               .check_columns = check_columns,
                                               .check_coordinates = check_coordinates};
}
