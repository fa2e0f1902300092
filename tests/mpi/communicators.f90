! What the Fortran layer adds across ranks. It runs on three, of which the second has no rows.
module chain_exchange
  use, intrinsic :: iso_fortran_env, only: int32, real32, real64
  use mpi_f08
  implicit none
  private
  public :: exchange, global_sum

contains

  ! The first and the last rank each have two unknowns, and the other's nearest as a ghost.
  subroutine exchange(x, context, stat)
    complex(real32), intent(inout) :: x(:)
    class(*), intent(inout) :: context
    integer(int32), intent(out) :: stat
    complex(real32) :: nearest

    stat = 1
    select type (rank => context)
    type is (integer)
      stat = 0
      if (rank == 1) return
      nearest = x(merge(2, 1, rank == 0))
      call MPI_Sendrecv(nearest, 1, MPI_COMPLEX, 2 - rank, 0, x(3), 1, MPI_COMPLEX, 2 - rank, 0, &
                        MPI_COMM_WORLD, MPI_STATUS_IGNORE, stat)
    end select
  end subroutine exchange

  subroutine global_sum(values, context, stat)
    real(real64), intent(inout) :: values(:)
    class(*), intent(inout) :: context
    integer(int32), intent(out) :: stat

    stat = 1
    select type (context)
    type is (integer)
      call MPI_Allreduce(MPI_IN_PLACE, values, size(values), MPI_DOUBLE_PRECISION, MPI_SUM, &
                         MPI_COMM_WORLD, stat)
    end select
  end subroutine global_sum
end module chain_exchange

program communicators
  use, intrinsic :: iso_fortran_env, only: int64, real32, real64
  use chain_exchange
  use krill_mpi
  use mpi_f08
  implicit none
  type(krill_solver) :: solver
  type(krill_report) :: report
  integer, target :: rank
  integer :: n, stat, ia(3), ja(5), local(5)
  real(real64) :: a(5), b(2), x(2), wanted(2)
  complex(real32) :: z(2)
  character(len=200) :: errmsg

  call krill_set_communicator(solver, MPI_COMM_WORLD, stat, errmsg)
  call expect(stat == krill_error_state .and. index(errmsg, 'not initialized') > 0, 'too early')
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)

  ! tridiag(-1, 2, -1) of size 4, times (1, 2, 3, 4)
  n = merge(0, 2, rank == 1)
  if (rank == 0) then
    ia = [1, 3, 6]; ja = [1, 2, 1, 2, 3]; local = ja
    a = [2, -1, -1, 2, -1]; b = [0, 0]; wanted = [1, 2]
  else
    ia = [1, 4, 6]; ja = [2, 3, 4, 3, 4]; local = [3, 1, 2, 1, 2]
    a = [-1, 2, -1, -1, 2]; b = [0, 5]; wanted = [3, 4]
  end if

  call krill_set_communicator(solver, MPI_COMM_WORLD)
  call set_up_and_solve('mpi_f08')
  call krill_set_communicator(solver, MPI_COMM_WORLD%MPI_VAL)
  call set_up_and_solve('an integer')
  call krill_set_communicator(solver, int(MPI_COMM_WORLD%MPI_VAL, int64))
  call set_up_and_solve('a wide integer')
  call krill_set_communicator(solver, MPI_COMM_NULL, stat, errmsg)
  call expect(stat == krill_error_state .and. index(errmsg, 'MPI_COMM_NULL') > 0, 'null')

  ! These faults are found before C is called.
  if (rank == 2) then
    call solver%solve(b, x, report, op='X')
  else
    call solver%solve(b, x, report)
  end if
  call expect(report%reason == krill_reason_error .and. index(report%message, 'rank 2: ') == 1, &
              'a refused solve')
  if (rank == 1) then
    call solver%setup(ia, ja, a, n=0.5, stat=stat, errmsg=errmsg)
  else
    call solver%setup(ia, ja, a, stat=stat, errmsg=errmsg)
  end if
  call expect(stat == krill_error_type .and. index(errmsg, 'rank 1: ') == 1, 'a refused set-up')
  if (rank == 0) then
    call solver%set_coordinates(b, stat, errmsg)
  else
    call solver%set_coordinates(stat=stat, errmsg=errmsg)
  end if
  call expect(stat == krill_error_length .and. index(errmsg, 'rank 0: ') == 1, 'refused nodes')
  if (rank == 2) then
    call solver%set_near_null_space(b, 0.5, stat, errmsg)
  else
    call solver%set_near_null_space(wanted(:n), stat=stat, errmsg=errmsg)
  end if
  call expect(stat == krill_error_type .and. index(errmsg, 'rank 2: ') == 1, 'refused vectors')

  call solver%set_exchange(rank, 3, n/2, exchange, global_sum, mold=z, context=rank)
  call solver%setup(ia(:n + 1), local, a, stat=stat, errmsg=errmsg)
  call expect(stat == krill_error_type .and. index(errmsg, 'the exchange takes') == 1, 'the mold')
  call solver%setup(ia(:n + 1), local, cmplx(a, kind=real32), options='method=cg precond=jacobi')
  ! The live matrix keeps its exchange.
  call solver%set_exchange()
  call solver%set_exchange()
  z = 0
  call solver%solve(cmplx(0, b, real32), z)
  call expect(all(abs(z(:n) - cmplx(0, wanted(:n), real32)) < 1e-3), 'the own exchange')

  call solver%destroy()
  call MPI_Barrier(MPI_COMM_WORLD)
  if (rank == 0) print '(a)', 'all passed'
  call MPI_Finalize()

contains

  subroutine set_up_and_solve(name)
    character(len=*), intent(in) :: name

    call solver%setup(ia(:n + 1), int(ja, int64), a)
    x = 0
    call solver%solve(b(:n), x(:n))
    call expect(all(abs(x(:n) - wanted(:n)) < 1e-6_real64), name)
  end subroutine set_up_and_solve

  subroutine expect(holds, name)
    logical, intent(in) :: holds
    character(len=*), intent(in) :: name

    if (.not. holds) error stop 'failed: '//name
  end subroutine expect
end program communicators
