/* Krill: sparse linear solvers for GPUs and CPUs. This is the one header that programs include. */
#ifndef KRILL_H
#define KRILL_H

#include <krill/array.h>
#include <krill/context.h>
#include <krill/convert.h>
#include <krill/exchange.h>
#include <krill/fields.h>
#include <krill/file.h>
#include <krill/hooks.h>
#include <krill/matrix.h>
#include <krill/modes.h>
#include <krill/numbering.h>
#include <krill/options.h>
#include <krill/prepared.h>
#include <krill/product.h>
#include <krill/solver.h>
#include <krill/sort.h>
#include <krill/sparse_product.h>
#include <krill/status.h>
#include <krill/storage.h>
#include <krill/triangular.h>
#include <krill/vector.h>

#endif
