! The module krill_mpi, on T. The first of two ranks has two rows, and the second has one.
program ranks
  use, intrinsic :: iso_fortran_env, only: int64
  use expectations
  use krill_mpi
  use mpi_f08
  implicit none
  type(krill_solver) :: solver
  integer :: rank

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call krill_set_communicator(solver=solver, comm=MPI_COMM_WORLD, stat=s, errmsg=e)
  call solve_and_destroy()
  call krill_set_communicator(solver, MPI_COMM_WORLD%MPI_VAL)
  call solve_and_destroy()
  call krill_set_communicator(solver, int(MPI_COMM_WORLD%MPI_VAL, int64))
  call solve_and_destroy()
  call MPI_Finalize()

contains

  subroutine solve_and_destroy()
    real(real64) :: x(2)
    integer :: first

    first = 2*rank + 1
    x = 0
    call solver%setup(ia(first:3 + rank) - ia(first) + 1, ja(ia(first):), a(ia(first):))
    call solver%solve(b(first:), x)
    call expect('a solve across ranks', near(x(1:1), [first]))
    call solver%destroy()
  end subroutine solve_and_destroy
end program ranks
