static const krill_bsrmv_kernels bsrmv_kernels = {0};
