! BiCGStab on a matrix assembled face by face: steady upwind transport, with diffusion, of what
! flows into a pipe at concentration 1. It ends up at 1 everywhere.
program bicgstab
  use, intrinsic :: iso_fortran_env, only: real64
  use krill
  implicit none
  integer, parameter :: n = 50
  real(real64), parameter :: flow = 0.1_real64, diffusion = 1
  integer, allocatable :: rows(:), cols(:)
  real(real64), allocatable :: values(:)
  real(real64) :: b(n), c(n), error
  type(krill_solver) :: solver
  type(krill_report) :: report
  integer :: i

  ! The outlet, then each inner face. Entries at the same place are summed.
  allocate (rows(1), cols(1), source=n)
  allocate (values(1), source=flow)
  do i = 1, n - 1
    rows = [rows, i, i, i + 1, i + 1]
    cols = [cols, i, i + 1, i, i + 1]
    values = [values, flow + diffusion, -diffusion, -flow - diffusion, diffusion]
  end do
  b = 0
  b(1) = flow
  c = 0

  call solver%setup_coo(n, rows, cols, values, options='method=bicgstab rtol=1e-10')
  call solver%solve(b, c, report)
  call solver%destroy()
  deallocate (rows, cols, values)
  print '(a)', trim(report%message)

  error = maxval(abs(c - 1))
  print '(a, es8.1)', 'largest error:', error
  if (.not. (report%converged .and. error < 1e-8_real64)) error stop 'the answer is wrong'
end program bicgstab
