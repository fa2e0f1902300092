static const krill_triangular_value_kernels triangular_value_kernels = {NULL};
