static const krill_block_jacobi_kernels block_jacobi_kernels = {NULL};
