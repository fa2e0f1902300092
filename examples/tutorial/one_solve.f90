! Step 2 of docs/tutorial.md: the same arrays, solved by Krill.
program one_solve
  use krill
  use plate
  implicit none
  type(krill_solver) :: solver
  type(krill_report) :: report
  integer, allocatable :: ia(:), ja(:)
  real(real64), allocatable :: a(:), b(:), t(:), residuals(:)
  integer :: k, unit

  allocate (ia(n*n + 1), ja(5*n*n), a(5*n*n), b(n*n))
  allocate (t(n*n), source=0.0_real64)
  call assemble(1, n, steady, t, ia, ja, a, b)
  call solver%setup(ia, ja, a)
  call solver%solve(b, t, report)
  if (.not. report%converged) error stop trim(report%message)
  print '(i0, a, f7.4)', report%iterations, ' iterations, hottest cell ', maxval(t)
  print '(a)', trim(report%message)

  call solver%history(residuals)
  open (newunit=unit, file='one_solve.txt')
  write (unit, '(i0, es11.3)') (k, residuals(k), k=0, ubound(residuals, 1))
  close (unit)
  call solver%destroy()
  deallocate (ia, ja, a, b, t, residuals)
end program one_solve
