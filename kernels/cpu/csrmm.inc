static const krill_csrmm_kernels csrmm_kernels = {0};
