static const krill_ilu_kernels ilu_kernels = {NULL};
