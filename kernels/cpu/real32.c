#define TYPE KRILL_REAL32
#define IS_COMPLEX 0
#define ADD_KERNELS krill_cpu_add_real32
typedef float real;
#include "kernels/cpu/typed.inc"
