/* Triangular solves. */
#ifndef KRILL_INCLUDE_KRILL_TRIANGULAR_H
#define KRILL_INCLUDE_KRILL_TRIANGULAR_H

#include <krill/matrix.h>

#endif
