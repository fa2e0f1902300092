#define TYPE KRILL_COMPLEX64
#define IS_COMPLEX 1
#define ADD_KERNELS krill_cpu_add_complex64
typedef float real;
#include "kernels/cpu/typed.inc"
