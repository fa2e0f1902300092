static const krill_halo_value_kernels halo_value_kernels = {NULL};
