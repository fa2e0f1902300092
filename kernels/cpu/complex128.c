#define TYPE KRILL_COMPLEX128
#define IS_COMPLEX 1
#define ADD_KERNELS krill_cpu_add_complex128
typedef double real;
#include "kernels/cpu/typed.inc"
