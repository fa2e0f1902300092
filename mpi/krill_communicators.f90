! Gives a solver a communicator of mpi_f08, or an integer one of the module mpi or of mpif.h.
module krill_communicators
  use, intrinsic :: iso_c_binding, only: c_int, c_int64_t, c_ptr
  use, intrinsic :: iso_fortran_env, only: int32, int64
  use krill_outcomes, only: call_outcome
  use krill_solver_handles, only: solver_state, to_state
  use krill_solvers, only: krill_solver
  use mpi_f08, only: MPI_Comm
  implicit none
  private
  public :: krill_set_communicator

  ! Collective. It acts on later set-ups, and lasts until destroy.
  interface krill_set_communicator
    module procedure set_typed, set_narrow, set_wide
  end interface krill_set_communicator

  interface
    integer(c_int) function c_solver_set_communicator(solver, communicator) &
      bind(c, name='krill_solver_set_fortran_communicator')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: communicator
    end function c_solver_set_communicator
  end interface

contains

  subroutine set_wide(solver, comm, stat, errmsg)
    class(krill_solver), intent(inout) :: solver
    integer(int64), intent(in) :: comm
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_outcome) :: outcome
    type(solver_state), pointer :: state

    call to_state(solver, state, outcome)
    if (outcome%ok()) call outcome%take(c_solver_set_communicator(state%handle, comm))
    if (outcome%ok()) state%next_exchange = 0
    call outcome%finish(stat, errmsg)
  end subroutine set_wide

  subroutine set_narrow(solver, comm, stat, errmsg)
    class(krill_solver), intent(inout) :: solver
    integer(int32), intent(in) :: comm
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call set_wide(solver, int(comm, int64), stat, errmsg)
  end subroutine set_narrow

  subroutine set_typed(solver, comm, stat, errmsg)
    class(krill_solver), intent(inout) :: solver
    type(MPI_Comm), intent(in) :: comm
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    call set_wide(solver, int(comm%MPI_VAL, int64), stat, errmsg)
  end subroutine set_typed
end module krill_communicators
