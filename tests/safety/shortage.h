/* Makes each allocation of one call fail in turn:
 *
 *     for (begin_sweep("set-up"); next_shortage();) {
 *         ... make what the call needs ...
 *         const krill_status status = STARVED(the call);
 *         ... check what is left ...
 *     }
 *
 * Host allocations arrive here through the linker's --wrap. The emulator asks before it makes
 * device or pinned memory, a stream, an event or a graph. All count in one sequence. */
#ifndef KRILL_TESTS_SAFETY_SHORTAGE_H
#define KRILL_TESTS_SAFETY_SHORTAGE_H

#include "tests/support/runner.h"

void begin_sweep(const char *name);

/* On the emulator, where rounds are slow, leaves the host's allocations out of the next sweep. The
 * run on the CPU has them. */
void spare_the_host(void);

/* Ends a round: releases the scratch that it took, and expects all its host memory to be freed. The
 * emulator looks for the device's at exit. Returns false after the last round, or a failed one. */
bool next_shortage(void);

/* The status of a call that is made during the shortage. It must be a success, or else a failure
 * that names memory, and for the device's says how much. */
#define STARVED(call) (begin_shortage(), end_shortage(call))
void begin_shortage(void);
krill_status end_shortage(krill_status status);

/* True in every other round, for a choice between two ways to go on. */
bool is_odd_round(void);

/* Counts one allocation, and tells whether it fails. */
bool is_refused(void);

/* How many blocks the context's pools have given out to be kept. A failed call that left any behind
 * would leak them for as long as the context lasts. */
int64_t kept_blocks(const krill_context *context);

/* run_tests on the emulated GPU if that is linked in, and else on the CPU. */
int run_starved_tests(const test *tests, int count);

#endif
