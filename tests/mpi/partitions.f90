! tridiag(-2, 5, -1) of size 6, two rows on each of three ranks, in every form and numbering.
program partitions
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use krill_mpi
  use mpi_f08
  implicit none
  real(real64), parameter :: below = -2, on = 5, above = -1
  type(krill_solver) :: solver
  real(real64) :: dense(6, 6), whole(6), b(2), wanted(2)
  integer, allocatable :: others(:), ends(:)
  integer :: rank, first, i

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  dense = 0
  do i = 1, 6
    dense(i, i) = on
  end do
  do i = 2, 6
    dense(i, i - 1) = below
    dense(i - 1, i) = above
  end do
  whole = [(i*i, i=1, 6)]
  first = 2*rank + 1
  wanted = whole(first:first + 1)
  b = matmul(dense(first:first + 1, :), whole)
  ! The neighbouring ranks, and this rank's row that is next to each.
  others = pack([rank - 1, rank + 1], [rank > 0, rank < 2])
  ends = merge(1, 2, others < rank)

  call krill_set_communicator(solver, MPI_COMM_WORLD)
  call test_stencil()
  call test_faces(first + merge(-1, 2, others < rank), 'global')
  call test_split_blocks()
  call solver%set_neighbours(others, [(i, i=1, size(others) + 1)], ends, &
                             [(i, i=0, size(others))])
  call test_faces([(2 + i, i=1, size(others))], 'local')
  call test_elements()

  call solver%destroy()
  call MPI_Barrier(MPI_COMM_WORLD)
  if (rank == 0) print '(a)', 'all passed'
  call MPI_Finalize()

contains

  subroutine check_solves(right, expected, name, op)
    real(real64), intent(in) :: right(:), expected(:)
    character(len=*), intent(in) :: name
    character(len=*), intent(in), optional :: op
    real(real64) :: x(size(right))

    x = 0
    call solver%solve(right, x, op=op)
    if (any(abs(x - expected) > 1e-5_real64)) error stop 'failed: '//name
  end subroutine check_solves

  ! The chain runs along y.
  subroutine test_stencil()
    real(real64) :: ones(1, 2)

    ones = 1
    call solver%setup_stencil(on*ones, 0*ones, 0*ones, below*ones, above*ones, corner=[1, first])
    call check_solves(b, wanted, 'a stencil')
    call solver%update_stencil(2*on*ones, 0*ones, 0*ones, 2*below*ones, 2*above*ones)
    call check_solves(b, wanted/2, 'an update of a stencil')
  end subroutine test_stencil

  subroutine test_faces(remote, name)
    integer, intent(in) :: remote(:)
    character(len=*), intent(in) :: name
    real(real64) :: outer(size(others))

    outer = merge(below, above, others < rank)
    call solver%setup_faces([1], [2], [on, on], [above], [below], outer_cell=ends, &
                            outer_remote=remote, outer=outer)
    call check_solves(b, wanted, name//' faces')
    call check_solves(matmul(whole, dense(:, first:first + 1)), wanted, name//' transposed', 'T')
    call solver%update_faces(2*[on, on], [2*above], [2*below], outer=2*outer)
    call check_solves(b, wanted/2, 'an update of '//name//' faces')
  end subroutine test_faces

  subroutine test_split_blocks()
    call solver%setup_split_bsr(2, dense(1:2, 1:2), [0, count(others > rank)], [rank + 2], &
                                spread(dense(1:2, 3:4), 3, count(others > rank)), &
                                [0, count(others < rank)], [rank], &
                                spread(dense(3:4, 1:2), 3, count(others < rank)))
    call check_solves(b, wanted, 'split blocks')
  end subroutine test_split_blocks

  ! Each rank has the element between two of four nodes.
  subroutine test_elements()
    real(real64), parameter :: element(2, 2) = reshape([3, -2, -1, 4], [2, 2])
    real(real64) :: x(2)

    x = whole(rank + 1:rank + 2)
    call solver%set_shared_rows(others, [(i, i=1, size(others) + 1)], ends)
    call solver%setup([1, 3, 5], [1, 2, 1, 2], [transpose(element)])
    call check_solves(matmul(element, x), x, 'shared rows')
    call solver%set_global_numbers(2_int64**40*[rank, rank + 1])
    call solver%setup([1, 3, 5], [1, 2, 1, 2], [transpose(element)])
    call check_solves(matmul(element, x), x, 'global numbers')
  end subroutine test_elements
end program partitions
