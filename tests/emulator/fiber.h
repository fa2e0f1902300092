// Stacks that take turns on one host thread. swapcontext would cost a system call per switch.
#ifndef KRILL_EMULATOR_FIBER_H
#define KRILL_EMULATOR_FIBER_H

namespace emulator {

// The stack pointer of a suspended fiber.
using Fiber = void *;

// A fiber that will call `entry`, which must never return, on stack number `stack`.
Fiber new_fiber(unsigned stack, void (*entry)());

// Suspends the running fiber into `from`, and resumes `to`.
extern "C" void emulator_switch_fiber(Fiber *from, Fiber to);

// Leaves the host thread's own stack for `first`, until some fiber calls leave_fibers.
void enter_fibers(Fiber first);
void leave_fibers();

} // namespace emulator

#endif
