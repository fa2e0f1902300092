static const krill_gmres_kernels gmres_kernels = {NULL};
