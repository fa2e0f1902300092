static const krill_modes_kernels modes_kernels = {NULL};
