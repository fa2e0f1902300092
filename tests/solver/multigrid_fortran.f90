! Multigrid, coordinates and near-null vectors from Fortran, on a plane truss.
program multigrid_fortran
  use, intrinsic :: iso_fortran_env, only: int32, int64, real32, real64
  use harness
  use krill
  implicit none
  integer, parameter :: height = 4
  type(krill_solver) :: solver
  type(krill_report) :: report
  integer, allocatable :: rows(:), cols(:)
  real(real64), allocatable :: values(:), xyz(:, :, :), modes(:, :), b(:), x(:), first(:)
  integer :: length, n, entries
  integer(int64) :: with_modes, without
  integer(int32) :: stat
  character(len=200) :: errmsg

  length = merge(40, 200, small())
  n = 2*height*length
  call make_truss()
  do while (next_backend())
    call solver%set_coordinates(xyz(1:2, :, :))
    call check(.not. solver%ready(), 'coordinates do not set a solver up')
    call set_up('block=2')
    with_modes = iterations()
    first = x
    call check(with_modes <= 35 .and. report%precond == 'amg', 'a section of coordinates serves')
    if (.not. small()) call check_other_forms()
    call check_refusals()
    call solver%destroy()
  end do
  deallocate (rows, cols, values, xyz, modes, b, x)
  if (allocated(first)) deallocate (first)
  call finish()

contains

  subroutine check_other_forms()
    call solver%set_coordinates()
    without = iterations()
    call check(without > with_modes + 5, 'without coordinates it takes more iterations')
    call give_assumed_size(real(xyz(1:2, :, :), real32))
    call check(iterations() == with_modes, 'assumed-size real32 coordinates serve after setup')
    call check(same_bits(x, first), 'they give the same bits as before setup')

    call check_node_map()
    call solver%set_near_null_space(modes(:n, :), 3)
    call check(iterations() <= with_modes + 2, 'the rigid-body modes serve as vectors')
    call solver%set_near_null_space()
    call check(iterations() == without, 'vectors are removed')
    call solver%destroy()
    call solver%set_near_null_space(modes, 3_int64, n=n)
    call set_up('block=2')
    call check(iterations() <= with_modes + 2, 'vectors with spare rows serve before setup')
    call solver%update(2*values, 'reuse=refresh')
    call solver%solve(2*b, x, report)
    call check(report%converged .and. report%iterations <= 1, 'a refresh takes the new values')
  end subroutine check_other_forms

  subroutine check_node_map()
    integer :: row, node(n), direction(n)

    node = [((row + 1)/2, row=1, n)]
    direction = [(2 - mod(row, 2), row=1, n)]
    call solver%set_nodes(node, direction)
    call check(iterations() == with_modes .and. same_bits(x, first), 'a map counts from 1')
    call solver%set_nodes(node - 1, direction, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_index, 'count from 1', 'a node 0')
    call solver%set_nodes(node, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_length, 'give both', 'nodes without directions')
    call solver%set_nodes()
  end subroutine check_node_map

  subroutine give_assumed_size(places)
    real(real32), intent(in) :: places(2, *)

    if (moves_assumed_size()) then
      call solver%set_coordinates(places(:, :n/2))
      return
    end if
    call solver%set_coordinates(places, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'give nodes', 'an unknown count of nodes')
    call solver%set_coordinates(places, nodes=n/2)
  end subroutine give_assumed_size

  subroutine check_refusals()
    call solver%set_coordinates(b, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_length, '(dimensions, nodes)', 'a flat array')
    call solver%set_coordinates(modes(:n/2, :2), stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'vary fastest', 'xyz(nodes, 2)')
    call solver%set_coordinates(xyz, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_option, 'need block=3', 'a third dimension')
    call solver%set_near_null_space(modes, 3, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'the matrix has', 'a vector too long')
    call solver%set_near_null_space(nan*b, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_value, 'vector 1 is not finite in row 1', 'a NaN')
    call solver%destroy()
    call solver%set_near_null_space(nan*b, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_value, 'vector 1 is not finite in row 1', &
                       'a NaN before setup')
    call solver%set_coordinates(xyz(1:2, :, :))
    call solver%setup_coo(n, rows, cols, values, on_backend//' precond=amg', stat, errmsg, entries)
    call check_refusal(stat, errmsg, krill_error_option, 'need block=2', 'a setup without block')
  end subroutine check_refusals

  subroutine set_up(options)
    character(len=*), intent(in) :: options

    call solver%setup_coo(n, rows, cols, values, on_backend//' precond=amg rtol=1e-6 '//options, &
                          nnz=entries)
  end subroutine set_up

  ! Huge unless the residual, worked out here, is small.
  integer(int64) function iterations()
    real(real64) :: residual(n)

    x = 0
    call solver%solve(b, x, report)
    iterations = report%iterations
    residual = b - forces(x)
    if (.not. norm2(residual) <= 1.01e-6_real64*norm2(b)) iterations = huge(0_int32)
  end function iterations

  pure function forces(u)
    real(real64), intent(in) :: u(:)
    real(real64) :: forces(n)
    integer :: k

    forces = 0
    do k = 1, entries
      forces(rows(k)) = forces(rows(k)) + values(k)*u(cols(k))
    end do
  end function forces

  ! Bars along the edges and diagonals of a grid, whose first column is held by springs.
  subroutine make_truss()
    integer :: i, j, node

    allocate (rows(33*n), cols(33*n), xyz(3, height, length), x(n))
    allocate (values(33*n), modes(n + 5, 3), source=0.0_real64)
    entries = 0
    do i = 1, length
      do j = 1, height
        node = j + height*(i - 1)
        xyz(:, j, i) = [i, j, 0]
        modes(2*node - 1, :) = [1, 0, -j]
        modes(2*node, :) = [0, 1, i]
        if (i == 1) call add_spring([2*node - 1], [1])
        if (i == 1) call add_spring([2*node], [1])
        if (j < height) call add_bar(node, 0, 1)
        if (i == length) cycle
        call add_bar(node, 1, 0)
        if (j < height) call add_bar(node, 1, 1)
        if (j > 1) call add_bar(node, 1, -1)
      end do
    end do
    b = forces([(sin(real(i, real64)**2), i=1, n)])
  end subroutine make_truss

  subroutine add_bar(node, dx, dy)
    integer, intent(in) :: node, dx, dy
    integer :: other

    other = node + height*dx + dy
    call add_spring([2*node - 1, 2*node, 2*other - 1, 2*other], [-dx, -dy, dx, dy])
  end subroutine add_bar

  ! Its extension is the sum of these unknowns times their weights.
  subroutine add_spring(unknowns, weights)
    integer, intent(in) :: unknowns(:), weights(:)
    integer :: k, last

    do k = 1, size(unknowns)
      last = entries + size(unknowns)
      rows(entries + 1:last) = unknowns(k)
      cols(entries + 1:last) = unknowns
      values(entries + 1:last) = weights(k)*weights
      entries = last
    end do
  end subroutine add_spring
end program multigrid_fortran
