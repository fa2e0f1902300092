static const krill_spgemm_value_kernels spgemm_value_kernels = {0};
