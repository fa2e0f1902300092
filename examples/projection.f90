! A pressure projection in a closed box, on a staggered grid. No wall fixes the pressure, so the
! matrix is singular, and as the Laplacian it is negative. Krill takes the coefficient arrays and
! the interior of the pressure as they are. Multigrid needs about as many iterations on any grid.
program projection
  use, intrinsic :: iso_fortran_env, only: real64
  use krill
  implicit none
  integer, parameter :: nx = 20, ny = 16, nz = 12, steps = 3
  real(real64), parameter :: h = 1.0_real64/nx, dt = 0.05_real64
  type(krill_solver) :: pressure
  type(krill_report) :: report
  real(real64) :: u(0:nx, ny, nz), v(nx, 0:ny, nz), w(nx, ny, 0:nz) ! on faces; 0 on the walls
  real(real64) :: p(0:nx + 1, 0:ny + 1, 0:nz + 1) ! with ghost cells
  real(real64) :: before, after
  integer :: step

  call set_up_laplacian()
  u = 0
  v = 0
  w = 0
  p = 0
  print '(a)', 'step  iterations  divergence before     after'
  do step = 1, steps
    call stir(step*dt)
    before = norm2(divergence())

    call pressure%solve(divergence()/dt, p(1:nx, 1:ny, 1:nz), report)
    if (.not. report%converged) error stop trim(report%message)
    u(1:nx - 1, :, :) = u(1:nx - 1, :, :) - dt*(p(2:nx, 1:ny, 1:nz) - p(1:nx - 1, 1:ny, 1:nz))/h
    v(:, 1:ny - 1, :) = v(:, 1:ny - 1, :) - dt*(p(1:nx, 2:ny, 1:nz) - p(1:nx, 1:ny - 1, 1:nz))/h
    w(:, :, 1:nz - 1) = w(:, :, 1:nz - 1) - dt*(p(1:nx, 1:ny, 2:nz) - p(1:nx, 1:ny, 1:nz - 1))/h

    after = norm2(divergence())
    print '(i4, i12, es19.1, es10.1)', step, report%iterations, before, after
    if (.not. after <= 1.01e-9_real64*before) error stop 'the flow is not free of divergence'
    if (.not. report%removed <= 1e-12_real64) error stop 'mass has crossed a wall'
    if (.not. abs(sum(p)) <= 1e-12_real64*sum(abs(p))) error stop 'the mean pressure is not 0'
  end do
  call pressure%destroy()

contains

  subroutine set_up_laplacian()
    real(real64), dimension(nx, ny, nz) :: ap, aw, ae, as, an, ab, at

    aw = 1/h**2
    ae = aw
    as = aw
    an = aw
    ab = aw
    at = aw
    aw(1, :, :) = 0
    ae(nx, :, :) = 0
    as(:, 1, :) = 0
    an(:, ny, :) = 0
    ab(:, :, 1) = 0
    at(:, :, nz) = 0
    ap = -(aw + ae + as + an + ab + at)
    call pressure%setup_stencil(ap, aw, ae, as, an, ab, at, &
                                options='precond=amg nullspace=constant rtol=1e-9 name=pressure')
  end subroutine set_up_laplacian

  ! A jet that turns as time goes on.
  subroutine stir(time)
    real(real64), intent(in) :: time
    real(real64) :: push
    integer :: i, j, k

    do k = 1, nz - 1
      do j = 1, ny - 1
        do i = 1, nx - 1
          push = dt*exp(-40*sum(([i, j, k]*h - 0.3_real64)**2))
          u(i, j, k) = u(i, j, k) + push*cos(5*time)
          v(i, j, k) = v(i, j, k) + push*sin(5*time)
          w(i, j, k) = w(i, j, k) + push/2
        end do
      end do
    end do
  end subroutine stir

  pure function divergence() result(net)
    real(real64) :: net(nx, ny, nz)

    net = (u(1:, :, :) - u(:nx - 1, :, :) + v(:, 1:, :) - v(:, :ny - 1, :) + &
           w(:, :, 1:) - w(:, :, :nz - 1))/h
  end function divergence
end program projection
