! Step 4 of docs/tutorial.md: the time loop with its arrays on the GPU. Compiled without OpenACC, it
! is an ordinary host program.
program on_gpu
  use krill
  use plate
  implicit none
  integer, allocatable :: ia(:), ja(:)
  real(real64), allocatable :: a(:), b(:), t(:)

  allocate (ia(n*n + 1), ja(5*n*n), a(5*n*n), b(n*n))
  allocate (t(n*n), source=0.0_real64)
  call march(ia, ja, a, b, t)
  print '(a, f7.4)', 'hottest cell ', maxval(t)
  deallocate (ia, ja, a, b, t)

contains

  ! gfortran 12 takes no allocatable in use_device, so the arrays come as explicit-shape dummies.
  subroutine march(ia, ja, a, b, t)
    integer, intent(out) :: ia(n*n + 1), ja(5*n*n)
    real(real64), intent(out) :: a(5*n*n), b(n*n)
    real(real64), intent(inout) :: t(n*n)
    type(krill_solver) :: solver
    type(krill_report) :: report
    real(real64) :: dt
    integer :: step

    dt = 0.002_real64
    !$acc data copy(t) create(ia, ja, a, b)
    do step = 1, 40
      call assemble(1, n, dt, t, ia, ja, a, b)
      !$acc host_data use_device(ia, ja, a, b, t)
      if (step == 1) then
        call solver%setup(ia, ja, a, options='name=heat')
      else
        call solver%update(a)
      end if
      call solver%solve(b, t, report)
      !$acc end host_data
      if (.not. report%converged) error stop trim(report%message)
      dt = 1.1_real64*dt
    end do
    !$acc end data
    print '(2a)', 'solved on the ', trim(report%backend)
    call solver%destroy()
  end subroutine march
end program on_gpu
