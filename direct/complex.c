/* The factorization of complex matrices. */
#include <zmumps_c.h>

enum { WIDTH = 2 };
typedef ZMUMPS_STRUC_C mumps_instance;
#define CALL_MUMPS zmumps_c

#include "direct/factorization.inc"
