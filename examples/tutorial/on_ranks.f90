! Step 5 of docs/tutorial.md: the time loop under MPI, where each rank has some lines of cells.
program on_ranks
  use krill_mpi
  use mpi_f08
  use plate
  implicit none
  type(krill_solver) :: solver
  type(krill_report) :: report
  integer, allocatable :: ia(:), ja(:)
  real(real64), allocatable :: a(:), b(:), t(:)
  real(real64) :: dt, hottest
  integer :: rank, ranks, first, last, rows, step

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  first = rank*n/ranks + 1
  last = (rank + 1)*n/ranks
  rows = n*(last - first + 1)
  allocate (ia(rows + 1), ja(5*rows), a(5*rows), b(rows))
  allocate (t(rows), source=0.0_real64)

  call krill_set_communicator(solver, MPI_COMM_WORLD)
  dt = 0.002_real64
  do step = 1, 40
    call assemble(first, last, dt, t, ia, ja, a, b)
    if (step == 1) then
      call solver%setup(ia, ja, a, options='name=heat')
    else
      call solver%update(a)
    end if
    call solver%solve(b, t, report)
    if (.not. report%converged) error stop trim(report%message)
    call MPI_Allreduce(maxval(t), hottest, 1, MPI_DOUBLE_PRECISION, MPI_MAX, MPI_COMM_WORLD)
    if (rank == 0 .and. (step == 1 .or. mod(step, 10) == 0)) &
      print '(a, i2, a, i2, a, f7.4)', 'step ', step, ': ', report%iterations, &
      ' iterations, hottest cell ', hottest
    dt = 1.1_real64*dt
  end do
  call solver%destroy()
  deallocate (ia, ja, a, b, t)
  call MPI_Finalize()
end program on_ranks
