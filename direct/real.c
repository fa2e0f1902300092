/* The factorization of real matrices. */
#include <dmumps_c.h>

enum { WIDTH = 1 };
typedef DMUMPS_STRUC_C mumps_instance;
#define CALL_MUMPS dmumps_c

#include "direct/factorization.inc"
