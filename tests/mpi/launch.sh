# shellcheck shell=sh
# Starts ranks on this machine alone, even as root and with fewer cores than ranks. Other MPIs
# ignore Open MPI's variables, and the caller's own settings of them stand.

: "${OMPI_MCA_pml=ob1}" "${OMPI_MCA_btl=self,vader}" "${OMPI_MCA_osc=^ucx}"
: "${OMPI_MCA_btl_vader_single_copy_mechanism=none}" "${OMPI_MCA_oob_tcp_if_include=lo}"
: "${OMPI_MCA_plm=isolated}" "${OMPI_MCA_mpi_yield_when_idle=1}"
: "${OMPI_MCA_hwloc_base_binding_policy=none}"
export OMPI_MCA_pml OMPI_MCA_btl OMPI_MCA_osc OMPI_MCA_btl_vader_single_copy_mechanism \
    OMPI_MCA_oob_tcp_if_include OMPI_MCA_mpi_yield_when_idle OMPI_MCA_hwloc_base_binding_policy
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe

# Open MPI 4 would look for ssh. Later versions have no such component.
if ${MPIEXEC:-false} --version 2>&1 | grep -qE '\((Open MPI|OpenRTE)\) [1-4]\.'; then
    export OMPI_MCA_plm
fi

# launch RANKS PROGRAM ARGUMENT...: a hang becomes a failure.
launch() {
    # shellcheck disable=SC2086 # the command may have flags
    timeout -k 10 "${KRILL_TEST_SECONDS:-900}" $MPIEXEC -n "$@" </dev/null
}
