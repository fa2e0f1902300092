/* The suite that every rank runs. tests/mpi/ranks.sh starts it. With an argument, it runs only the
 * tests that have those letters in their names. */
#include "tests/mpi/share.h"

#include <stdio.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): LeakSanitizer's names. */
void __lsan_disable(void) __attribute__((weak));
void __lsan_enable(void) __attribute__((weak));
void __lsan_do_leak_check(void) __attribute__((weak));
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* MPI loses memory as it starts and as it ends, so leaks are sought in between. */
int main(int argc, char **argv) {
    if (__lsan_disable) __lsan_disable();
    MPI_Init(NULL, NULL);
    if (__lsan_enable) __lsan_enable();
    if (this_rank() > 0 && !freopen("/dev/null", "w", stdout)) return 1;

    enum { MOST_TESTS = 128 };
    int (*const files[])(const test **) = {
        halo_tests, solve_tests, verdict_tests,   failure_tests, model_tests, coupled_tests,
        form_tests, box_tests,   numbering_tests, file_tests,    call_tests,  stream_tests};
    test all[MOST_TESTS];
    int count = 0;
    for (int f = 0; f < COUNT(files); f++) {
        const test *tests = NULL;
        const int more = files[f](&tests);
        if (count + more > MOST_TESTS) tap_bail("there are more than %d tests", MOST_TESTS);
        for (int t = 0; t < more; t++)
            if (argc < 2 || strstr(tests[t].name, argv[1])) all[count++] = tests[t];
    }
    const int status = run_tests(all, count);
    if (__lsan_do_leak_check) __lsan_do_leak_check();
    MPI_Finalize();
    return status;
}
