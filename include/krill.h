/* Krill: sparse linear solvers for GPUs and CPUs. This is the one header that programs include. */
#ifndef KRILL_H
#define KRILL_H

#include <krill/array.h>
#include <krill/context.h>
#include <krill/file.h>
#include <krill/solver.h>
#include <krill/status.h>

#endif
