static const krill_dense_kernels dense_kernels = {0};
