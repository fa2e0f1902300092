/* Stands in for hypre.c where hypre is not installed. */
#include "tests/bench/mpi/bench.h"

const int hypre_settings = 0;

const char *hypre_setting_name(int setting) {
    (void)setting;
    return "none";
}

timing time_hypre(const share *of, int setting) {
    (void)of, (void)setting;
    give_up("the benchmark was built without hypre");
}
