! Conjugate gradients in one call: -u'' = 2 on (0, 1) with u = 0 at both ends, so u = s (1 - s).
program cg
  use, intrinsic :: iso_fortran_env, only: real64
  use krill
  implicit none
  integer, parameter :: n = 100
  real(real64), parameter :: h = 1.0_real64/(n + 1)
  integer :: ia(n + 1), ja(3*n), i, j, k
  real(real64) :: a(3*n), b(n), u(n), error
  type(krill_report) :: report

  k = 1
  do i = 1, n
    ia(i) = k
    do j = max(i - 1, 1), min(i + 1, n)
      ja(k) = j
      a(k) = merge(2, -1, j == i)/h**2
      k = k + 1
    end do
  end do
  ia(n + 1) = k
  b = 2
  u = 0

  call krill_solve(ia, ja, a, b, u, report, options='method=cg rtol=1e-10')
  print '(a)', trim(report%message)

  error = maxval([(abs(u(i) - i*h*(1 - i*h)), i=1, n)])
  print '(a, es8.1)', 'largest error:', error
  if (.not. (report%converged .and. error < 1e-8_real64)) error stop 'the answer is wrong'
end program cg
