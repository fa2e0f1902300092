! A time loop: a hot spot spreads through a unit cube whose walls are held at 0, and conductivity
! grows with temperature. Each backward Euler step has the same pattern and new values, so the
! solver is set up once, then updated. The optional argument is the number of cells along an edge.
program heat
  use, intrinsic :: iso_fortran_env, only: real64
  use krill
  implicit none
  integer, parameter :: steps = 8
  real(real64), parameter :: dt = 5e-4_real64, rtol = 1e-8_real64
  ! From a cell to its six neighbours.
  integer, parameter :: toward(3, 6) = reshape([-1, 0, 0, 1, 0, 0, 0, -1, 0, 0, 1, 0, &
                                                0, 0, -1, 0, 0, 1], [3, 6])
  type(krill_solver) :: solver
  type(krill_report) :: report
  integer, allocatable :: ia(:), ja(:)
  real(real64), allocatable :: a(:)
  real(real64), allocatable :: t(:, :, :), old(:, :, :) ! with a layer of wall cells
  integer :: m, step

  m = cells_per_edge()
  allocate (ia(m**3 + 1), ja(7*m**3), a(7*m**3))
  allocate (t(0:m + 1, 0:m + 1, 0:m + 1), old(0:m + 1, 0:m + 1, 0:m + 1))
  call place_hot_spot()

  print '(a)', 'step  iterations  residual  hottest'
  do step = 1, steps
    old = t
    call assemble()
    if (solver%ready()) then
      call solver%update(a)
    else
      call solver%setup(ia, ja, a, options='method=cg rtol=1e-8 name=heat')
    end if
    call solver%solve(old(1:m, 1:m, 1:m), t(1:m, 1:m, 1:m), report)
    if (.not. report%converged) error stop trim(report%message)

    print '(i4, i12, es10.1, f9.4)', step, report%iterations, report%residual, maxval(t)
    if (.not. imbalance() <= 1.01_real64*rtol) error stop 'the heat does not balance'
  end do
  call solver%destroy()
  print '(i0, 7a)', m**3, ' unknowns, solved on the ', trim(report%backend), ' by ', &
    trim(report%method), ' with ', trim(report%precond), '; the heat balances at every step'
  deallocate (ia, ja, a, t, old)

contains

  integer function cells_per_edge() result(cells)
    character(len=20) :: argument
    integer :: stat

    cells = 70
    if (command_argument_count() == 0) return
    call get_command_argument(1, argument)
    read (argument, *, iostat=stat) cells
    if (stat /= 0 .or. cells < 1 .or. cells > 600) error stop 'usage: heat [CELLS, from 1 to 600]'
  end function cells_per_edge

  subroutine place_hot_spot()
    integer :: i, j, k

    t = 0
    do concurrent(k=1:m, j=1:m, i=1:m)
      t(i, j, k) = exp(-50*sum(([i, j, k]/(m + 1.0_real64) - [0.4, 0.5, 0.6])**2))
    end do
  end subroutine place_hot_spot

  ! Conductivity times dt/h**2, on the face between cells at these temperatures.
  pure real(real64) function conductance(here, there)
    real(real64), intent(in) :: here, there

    conductance = (1 + (here + there)**2)*dt*(m + 1)**2
  end function conductance

  ! CSR with the diagonal first in each row. Rows at the walls leave spare room at the end of a.
  subroutine assemble()
    integer :: i, j, k, face, next(3), row, last
    real(real64) :: c

    row = 0
    last = 0
    do k = 1, m
      do j = 1, m
        do i = 1, m
          row = row + 1
          last = last + 1
          ia(row) = last
          ja(last) = row
          a(last) = 1
          do face = 1, 6
            next = [i, j, k] + toward(:, face)
            c = conductance(old(i, j, k), old(next(1), next(2), next(3)))
            a(ia(row)) = a(ia(row)) + c
            if (any(next < 1 .or. next > m)) cycle
            last = last + 1
            ja(last) = row + dot_product(toward(:, face), [1, m, m**2])
            a(last) = -c
          end do
        end do
      end do
    end do
    ia(row + 1) = last + 1
  end subroutine assemble

  ! How far the cells' changes are from what flowed in, worked out on the grid without the matrix.
  real(real64) function imbalance()
    integer :: i, j, k, face, next(3)
    real(real64) :: inflow, squares

    squares = 0
    do k = 1, m
      do j = 1, m
        do i = 1, m
          inflow = 0
          do face = 1, 6
            next = [i, j, k] + toward(:, face)
            inflow = inflow + conductance(old(i, j, k), old(next(1), next(2), next(3)))* &
                     (t(next(1), next(2), next(3)) - t(i, j, k))
          end do
          squares = squares + (t(i, j, k) - old(i, j, k) - inflow)**2
        end do
      end do
    end do
    imbalance = sqrt(squares)/norm2(old)
  end function imbalance
end program heat
