static const krill_bsr_value_kernels bsr_value_kernels = {0};
