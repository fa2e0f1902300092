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
  call number_locally()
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

  ! The ranks' cells are neighbours in a box, and then in lists. Then they are one unknown.
  subroutine number_locally()
    real(real64), parameter :: one(1) = 1, box(1, 1, 1) = -1
    integer, parameter :: none(0) = [integer ::]

    call krill_set_communicator(solver, MPI_COMM_WORLD)
    call solver%setup_stencil(centre=-2*box, west=box, east=box, south=box, north=box, bottom=box, &
                              top=box, options='', stat=s, errmsg=e, periodic='', &
                              neighbours_on_right=.false., corner=[rank, 0, 0])
    call expect_one('corner', one)
    call solver%set_neighbours(ranks=[1 - rank], send_start=[1, 2], send_rows=[1], &
                               receive_start=[1, 2], ghosts=[2], stat=s, errmsg=e, count=1)
    call solver%setup_faces(owner=none, neighbour=none, diagonal=3*one, upper=one, lower=one, &
                            options='', stat=s, errmsg=e, cells=1, faces=0, block=1, order='row', &
                            outer_cell=[1], outer_remote=[2], outer=one, outer_faces=1)
    call solver%update_faces(diagonal=2*one, upper=one, lower=one, options='', stat=s, errmsg=e, &
                             outer=-one)
    call expect_one('set_neighbours', one)
    call solver%set_shared_rows(ranks=[1 - rank], start=[1, 2], rows=[1], stat=s, errmsg=e, count=1)
    call solver%setup([1, 2], [1], 2*one)
    call expect_one('set_shared_rows', 2*one)
    call solver%set_global_numbers(numbers=[7], stat=s, errmsg=e, n=1)
    call solver%setup([1, 2], [1], 2*one)
    call expect_one('set_global_numbers', 2*one)
    call solver%destroy()
  end subroutine number_locally

  subroutine expect_one(name, right)
    character(len=*), intent(in) :: name
    real(real64), intent(in) :: right(1)
    real(real64) :: x(1)

    x = 0
    call solver%solve(right, x)
    call expect(name, near(x, [1]))
  end subroutine expect_one
end program ranks
