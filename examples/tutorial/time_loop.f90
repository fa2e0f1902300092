! Step 3 of docs/tutorial.md: the plate warms up, in time steps that grow.
program time_loop
  use krill
  use plate
  implicit none
  type(krill_solver) :: solver
  type(krill_report) :: report
  integer, allocatable :: ia(:), ja(:)
  real(real64), allocatable :: a(:), b(:), t(:)
  real(real64) :: dt
  integer :: step

  allocate (ia(n*n + 1), ja(5*n*n), a(5*n*n), b(n*n))
  allocate (t(n*n), source=0.0_real64)
  dt = 0.002_real64
  do step = 1, 40
    call assemble(1, n, dt, t, ia, ja, a, b)
    if (step == 1) then
      call solver%setup(ia, ja, a, options='name=heat')
    else
      call solver%update(a)
    end if
    call solver%solve(b, t, report)
    if (.not. report%converged) error stop trim(report%message)
    if (step == 1 .or. mod(step, 10) == 0) &
      print '(a, i2, a, i2, a, f7.4)', 'step ', step, ': ', report%iterations, &
      ' iterations, hottest cell ', maxval(t)
    dt = 1.1_real64*dt
  end do
  call solver%destroy()
  deallocate (ia, ja, a, b, t)
end program time_loop
