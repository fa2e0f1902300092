static const krill_masked_kernels masked_kernels = {0};
