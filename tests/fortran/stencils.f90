! Stencils from sections in the back end's own memory, against products made by shifting arrays.
program stencils
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr
  use, intrinsic :: iso_fortran_env, only: int32, real64
  use harness
  use krill
  implicit none
  integer, parameter :: nx = 5, ny = 4, nz = 3
  character(len=*), parameter :: directions(6) = ['   ', 'x  ', 'y  ', 'Z  ', 'z,x', 'xyz']
  type(krill_context) :: memory
  type(krill_solver) :: solver
  real(real64) :: c(nx, ny, nz, 7), field(nx, ny, nz)
  real(real64), pointer :: halo(:, :, :, :), held(:, :, :, :) ! the coefficients, then x and y
  type(c_ptr) :: address
  character(len=300) :: errmsg = ''
  integer(int32) :: stat = -1
  integer :: i

  c = reshape([(sin(real(i, real64)), i=1, size(c))], shape(c))
  c(:, :, :, 1) = c(:, :, :, 1) + 8
  field = reshape([(2 + cos(real(i, real64)), i=1, size(field))], shape(field))
  do while (next_backend())
    call memory%create(on_backend)
    call memory%allocate(address, (nx + 2)*(ny + 2)*nz*9, mold=c)
    call c_f_pointer(address, halo, [nx + 2, ny + 2, nz, 9])
    held => halo(2:nx + 1, 2:ny + 1, :, :)
    call memory%copy(c, held(:, :, :, :7))
    call memory%copy(field, held(:, :, :, 8))
    call memory%synchronize()
    do i = 1, size(directions)
      call test_seven_points(directions(i))
    end do
    call test_neighbours_on_right()
    call test_five_points()
    call test_refusals(c)
    call solver%destroy()
    call memory%destroy()
  end do
  call finish()

contains

  ! The neighbours' terms, in the first `dimensions` directions.
  pure function neighbours(periodic, dimensions) result(total)
    character(len=*), intent(in) :: periodic
    integer, intent(in) :: dimensions
    character(len=2), parameter :: letters(3) = ['xX', 'yY', 'zZ']
    real(real64) :: total(nx, ny, nz)
    integer :: d, side

    total = 0
    do d = 1, dimensions
      do side = 0, 1
        if (scan(periodic, letters(d)) > 0) then
          total = total + c(:, :, :, 2*d + side)*cshift(field, 2*side - 1, dim=d)
        else
          total = total + c(:, :, :, 2*d + side)*eoshift(field, 2*side - 1, dim=d)
        end if
      end do
    end do
  end function neighbours

  subroutine test_seven_points(periodic)
    character(len=*), intent(in) :: periodic
    real(real64) :: y(nx, ny, nz)

    call solver%setup_stencil(held(:, :, :, 1), held(:, :, :, 2), held(:, :, :, 3), &
                              held(:, :, :, 4), held(:, :, :, 5), held(:, :, :, 6), &
                              held(:, :, :, 7), on_backend, periodic=periodic)
    call solver%multiply(held(:, :, :, 8), held(:, :, :, 9))
    call memory%copy(held(:, :, :, 9), y)
    call check(near([y], [c(:, :, :, 1)*field + neighbours(periodic, 3)]), &
               "seven points with periodic='"//trim(periodic)//"'")
  end subroutine test_seven_points

  subroutine test_neighbours_on_right()
    real(real64) :: x(nx, ny, nz)

    call solver%setup_stencil(2*c(:, :, :, 1), c(:, :, :, 3), c(:, :, :, 2), c(:, :, :, 5), &
                              c(:, :, :, 4), c(:, :, :, 7), c(:, :, :, 6), on_backend, &
                              periodic='y', neighbours_on_right=.true.)
    call solver%update_stencil(held(:, :, :, 1), held(:, :, :, 2), held(:, :, :, 3), &
                               held(:, :, :, 4), held(:, :, :, 5), held(:, :, :, 6), &
                               held(:, :, :, 7), 'guess=zero rtol=1e-10')
    call solver%solve(c(:, :, :, 1)*field - neighbours('y', 3), x)
    call check(near([x], [field]), 'an update keeps the neighbours on the right')
  end subroutine test_neighbours_on_right

  subroutine test_five_points()
    real(real64) :: b(nx, ny, nz), x(nx, ny)

    b = c(:, :, :, 1)*field + neighbours('x', 2)
    call solver%setup_stencil(held(:, :, 1, 1), held(:, :, 1, 2), held(:, :, 1, 3), &
                              held(:, :, 1, 4), held(:, :, 1, 5), periodic='x', &
                              options=on_backend//'guess=zero rtol=1e-10', &
                              neighbours_on_right=.false.)
    call solver%solve(b(:, :, 1), x)
    call check(near([x], [field(:, :, 1)]), 'five points from arrays of rank 2')
    call solver%update_stencil(c(:, :, 2, 1), c(:, :, 2, 2), c(:, :, 2, 3), c(:, :, 2, 4), &
                               c(:, :, 2, 5))
    call solver%solve(b(:, :, 2), x)
    call check(near([x], [field(:, :, 2)]), 'an update of five points')
  end subroutine test_five_points

  subroutine test_refusals(unsized)
    real(real64), intent(in) :: unsized(nx, *)
    real(real64) :: a(nx, ny), t(ny, nx)

    a = 1
    call solver%setup_stencil(a, a, transpose(a), a, a, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_length, &
                       'east has shape (4, 5) but centre has (5, 4)', 'a transposed coefficient')
    call solver%update_stencil(a, a, a, a, transpose(a), stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_length, 'north has shape', 'one in an update')
    t = transpose(a)
    call solver%update_stencil(t, t, t, t, t, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_length, 'centre has shape (4, 5)', &
                       'an update on a transposed box')
    call solver%setup_stencil([a], a, a, a, a, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_length, 'rank 2 or 3', 'a centre of rank 1')
    call solver%setup_stencil(unsized, a, a, a, a, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'assumed-size', 'an assumed-size centre')
    call solver%setup_stencil(a, a, a, a, a, a, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'bottom and top', 'a six-point stencil')
    call solver%setup_stencil(a, a, a, a, a, stat=stat, errmsg=errmsg, periodic='xw')
    call check_refusal(stat, errmsg, krill_error_option, "'xw'", 'an unknown direction')
    call solver%setup_stencil(a, a, a, a, a, stat=stat, errmsg=errmsg, neighbours_on_right=1)
    call check_refusal(stat, errmsg, krill_error_type, 'must be a logical', 'an integer as a flag')
    call solver%update_stencil(a, a, a, a, a, a, a, stat=stat, errmsg=errmsg)
    call check(stat /= krill_success, 'an update with more points than the set-up is refused')
  end subroutine test_refusals
end program stencils
