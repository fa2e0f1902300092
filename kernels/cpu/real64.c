#define TYPE KRILL_REAL64
#define IS_COMPLEX 0
#define ADD_KERNELS krill_cpu_add_real64
typedef double real;
#include "kernels/cpu/typed.inc"
