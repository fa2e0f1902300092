! A membrane on an elastic bed, -laplacian(u) + stiffness u = load, solved with no matrix. The
! program gives the product, a preconditioner and a monitor, which find their data in a context.
module membranes
  use, intrinsic :: iso_fortran_env, only: int32, int64, real64
  implicit none
  private
  public :: apply_membrane, divide_by_diagonal, show_progress

  type, public :: membrane
    real(real64) :: h
    real(real64), allocatable :: stiffness(:, :)
  end type membrane

contains

  subroutine apply_membrane(x, y, context, stat)
    real(real64), intent(in) :: x(:)
    real(real64), intent(out) :: y(:)
    class(*), intent(inout) :: context
    integer(int32), intent(out) :: stat

    stat = 1
    select type (context)
    type is (membrane)
      call on_grid(context, size(context%stiffness, 1), size(context%stiffness, 2), x, y)
      stat = 0
    end select
  end subroutine apply_membrane

  ! Explicit shapes turn the vectors into fields, with no copy. The rim is held at 0.
  pure subroutine on_grid(sheet, nx, ny, u, force)
    type(membrane), intent(in) :: sheet
    integer, intent(in) :: nx, ny
    real(real64), intent(in) :: u(nx, ny)
    real(real64), intent(out) :: force(nx, ny)

    force = sheet%stiffness*u + (4*u - eoshift(u, -1, dim=1) - eoshift(u, 1, dim=1) &
                                 - eoshift(u, -1, dim=2) - eoshift(u, 1, dim=2))/sheet%h**2
  end subroutine on_grid

  subroutine divide_by_diagonal(x, y, context, stat)
    real(real64), intent(in) :: x(:)
    real(real64), intent(out) :: y(:)
    class(*), intent(inout) :: context
    integer(int32), intent(out) :: stat

    stat = 1
    select type (context)
    type is (membrane)
      y = x/reshape(context%stiffness + 4/context%h**2, shape(x))
      stat = 0
    end select
  end subroutine divide_by_diagonal

  ! The context is the number of iterations between lines.
  subroutine show_progress(iteration, residual, context, stat)
    integer(int64), intent(in) :: iteration
    real(real64), intent(in) :: residual
    class(*), intent(inout) :: context
    integer(int32), intent(out) :: stat

    select type (context)
    type is (integer)
      if (mod(iteration, int(context, int64)) == 0) print '(i9, es10.1)', iteration, residual
    end select
    stat = 0
  end subroutine show_progress
end module membranes

program matrix_free
  use, intrinsic :: iso_fortran_env, only: real64
  use krill
  use membranes
  implicit none
  integer, parameter :: m = 40
  type(krill_solver) :: solver
  type(membrane), target :: sheet
  integer, target :: interval = 20
  real(real64) :: u(m, m), load(m, m), exact(m, m), x, y
  integer :: i, j

  ! The five-point Laplacian is exact for this deflection.
  sheet%h = 1.0_real64/(m + 1)
  allocate (sheet%stiffness(m, m))
  do j = 1, m
    do i = 1, m
      x = i*sheet%h
      y = j*sheet%h
      sheet%stiffness(i, j) = merge(1e5_real64, 1.0_real64, x + y < 0.6_real64)
      exact(i, j) = x*(1 - x)*y*(1 - y)
      load(i, j) = 2*(x*(1 - x) + y*(1 - y)) + sheet%stiffness(i, j)*exact(i, j)
    end do
  end do

  print '(a)', 'iteration  residual'
  call solver%set_monitor(show_progress, context=interval)
  call solver%set_preconditioner(divide_by_diagonal, mold=u, context=sheet)
  call solver%setup_operator(size(u), apply_membrane, mold=u, context=sheet, &
                             options='method=cg guess=zero rtol=1e-12')
  call solver%solve(load, u)
  call solver%destroy()
  deallocate (sheet%stiffness)

  print '(a, es8.1)', 'largest error:', maxval(abs(u - exact))
  if (.not. all(abs(u - exact) <= 1e-9_real64)) error stop 'the deflection is wrong'
end program matrix_free
