! Implicit heat conduction in a periodic cube, whose fields and coefficients stay on the GPU for the
! whole time loop. Without OpenACC it is an ordinary host program. For NVIDIA, gfortran takes
!
!   -fopenacc -foffload=nvptx-none -fcf-protection=none -fno-stack-protector
!   -foffload-options=nvptx-none=-misa=sm_80
program openacc_heat
  use, intrinsic :: iso_fortran_env, only: compiler_options, real64
  use krill
  implicit none
  integer, parameter :: m = 24, steps = 5
  real(real64), parameter :: dt = 1e-3_real64, rtol = 1e-9_real64
  real(real64), allocatable, dimension(:, :, :) :: t, old, ap, aw, ae, as, an, ab, at
  logical :: offloaded

  offloaded = regions_run_on_device()
  print '(2a)', 'OpenACC regions run on ', trim(merge('a device', 'the host', offloaded))
  if (.not. offloaded) call stop_if_device_is_required()

  allocate (t(m, m, m))
  allocate (old, ap, aw, ae, as, an, ab, at, mold=t)
  t = 0
  t(:m/3, :m/2, :m/4) = 1
  call march(t, old, ap, aw, ae, as, an, ab, at)
  if (.not. abs(sum(t)/((m/3)*(m/2)*(m/4)) - 1) <= 1e-7_real64) error stop 'heat was lost'
  if (.not. maxval(t) < 0.99_real64) error stop 'the heat has not spread'
  deallocate (t, old, ap, aw, ae, as, an, ab, at)

contains

  ! gfortran 12 takes no allocatable in use_device, so the arrays come as explicit-shape dummies.
  subroutine march(t, old, ap, aw, ae, as, an, ab, at)
    real(real64), dimension(m, m, m), intent(inout) :: t, old, ap, aw, ae, as, an, ab, at
    type(krill_solver) :: solver
    type(krill_report) :: report
    integer :: step

    print '(a)', 'step  iterations  residual  backend  transfer seconds'
    !$acc data copy(t) create(old, ap, aw, ae, as, an, ab, at)
    do step = 1, steps
      ! Regions without async are complete when they end, so Krill may read their results.
      call assemble(t, old, ap, aw, ae, as, an, ab, at)

      !$acc host_data use_device(t, old, ap, aw, ae, as, an, ab, at)
      if (solver%ready()) then
        call solver%update_stencil(ap, aw, ae, as, an, ab, at)
      else
        call solver%setup_stencil(ap, aw, ae, as, an, ab, at, 'method=cg rtol=1e-9', &
                                  periodic='xyz', neighbours_on_right=.true.)
      end if
      call solver%solve(old, t, report)
      !$acc end host_data

      if (.not. report%converged) error stop trim(report%message)
      print '(i4, i12, es10.1, a9, es18.1)', step, report%iterations, report%residual, &
        trim(report%backend), report%transfer_seconds
      if (offloaded .and. report%backend == 'gpu' .and. report%transfer_seconds > 0) &
        error stop 'a vector crossed to the host'
      if (.not. imbalance(t, old) <= 1.01_real64*rtol) error stop 'the heat does not balance'
    end do
    !$acc end data
    call solver%destroy()
  end subroutine march

  ! ap t = aw t(west) + ae t(east) + ... + old
  subroutine assemble(t, old, ap, aw, ae, as, an, ab, at)
    real(real64), intent(in) :: t(m, m, m)
    real(real64), dimension(m, m, m), intent(inout) :: old, ap, aw, ae, as, an, ab, at
    integer :: i, j, k

    !$acc parallel loop collapse(3) present(t, old, ap, aw, ae, as, an, ab, at)
    do k = 1, m
      do j = 1, m
        do i = 1, m
          old(i, j, k) = t(i, j, k)
          aw(i, j, k) = conductance(t(i, j, k), t(wrap(i - 1), j, k))
          ae(i, j, k) = conductance(t(i, j, k), t(wrap(i + 1), j, k))
          as(i, j, k) = conductance(t(i, j, k), t(i, wrap(j - 1), k))
          an(i, j, k) = conductance(t(i, j, k), t(i, wrap(j + 1), k))
          ab(i, j, k) = conductance(t(i, j, k), t(i, j, wrap(k - 1)))
          at(i, j, k) = conductance(t(i, j, k), t(i, j, wrap(k + 1)))
          ap(i, j, k) = 1 + aw(i, j, k) + ae(i, j, k) + as(i, j, k) + an(i, j, k) + ab(i, j, k) + &
                        at(i, j, k)
        end do
      end do
    end do
  end subroutine assemble

  ! How far the cells' changes are from what flowed in, worked out without the coefficients.
  real(real64) function imbalance(t, old)
    real(real64), dimension(m, m, m), intent(in) :: t, old
    real(real64) :: excess, squares, reference
    integer :: i, j, k, side

    squares = 0
    reference = 0
    !$acc parallel loop collapse(3) present(t, old) private(excess) reduction(+:squares, reference)
    do k = 1, m
      do j = 1, m
        do i = 1, m
          excess = t(i, j, k) - old(i, j, k)
          !$acc loop seq
          do side = -1, 1, 2
            excess = excess + conductance(old(i, j, k), old(wrap(i + side), j, k))* &
                     (t(i, j, k) - t(wrap(i + side), j, k)) + &
                     conductance(old(i, j, k), old(i, wrap(j + side), k))* &
                     (t(i, j, k) - t(i, wrap(j + side), k)) + &
                     conductance(old(i, j, k), old(i, j, wrap(k + side)))* &
                     (t(i, j, k) - t(i, j, wrap(k + side)))
          end do
          squares = squares + excess**2
          reference = reference + old(i, j, k)**2
        end do
      end do
    end do
    imbalance = sqrt(squares/reference)
  end function imbalance

  ! Conductivity times dt/h**2, on the face between cells at these temperatures.
  pure real(real64) function conductance(here, there)
    !$acc routine seq
    real(real64), value :: here, there

    conductance = (1 + (here + there)**2)*dt*m**2
  end function conductance

  pure integer function wrap(i)
    !$acc routine seq
    integer, value :: i

    wrap = modulo(i - 1, m) + 1
  end function wrap

  ! A region on a device changes only its own copy.
  logical function regions_run_on_device()
    integer :: mark(1)

    mark = 0
    !$acc parallel num_gangs(1) copyin(mark)
    mark(1) = 1
    !$acc end parallel
    regions_run_on_device = mark(1) == 0
  end function regions_run_on_device

  ! The test suite can insist that a program built with OpenACC uses a GPU.
  subroutine stop_if_device_is_required()
    character(len=2) :: required

    call get_environment_variable('KRILL_TEST_REQUIRE_GPU', required)
    if (required == '1' .and. index(compiler_options(), '-fopenacc') > 0) &
      error stop 'the program was built with OpenACC, and found no device'
  end subroutine stop_if_device_is_required
end program openacc_heat
