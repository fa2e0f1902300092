! Krill across the ranks of an MPI communicator, as krill/mpi.h describes it. This module brings all
! of the module krill with it.
module krill_mpi
  use krill
  use krill_communicators, only: krill_set_communicator
  implicit none
  public
end module krill_mpi
