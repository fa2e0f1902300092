! Water floods the oil out of layered rock, fully implicitly. A cell has a pressure and a water
! saturation, and each Newton step is solved with the CPR preset.
program reservoir
  use, intrinsic :: iso_fortran_env, only: real64
  use krill
  implicit none
  integer, parameter :: m = 40, cells = m**2, room = 34*cells, steps = 5, most_newton = 30
  real(real64), parameter :: inflow = 0.5_real64 ! pore volumes a step, into each cell on the left
  type(krill_solver) :: solver
  type(krill_report) :: report
  integer :: row(room), column(room), entries, step, newton, iterations
  real(real64) :: a(room), pressure(cells), water(cells), old(cells)
  real(real64) :: imbalance(2, cells), change(2, cells)

  pressure = 0
  water = 0
  print '(a)', 'step  Newton  iterations  water in place'
  do step = 1, steps
    old = water
    iterations = 0
    do newton = 0, most_newton
      call assemble()
      if (maxval(abs(imbalance)) < 1e-7_real64) exit
      if (solver%ready()) then
        call solver%update(a(:entries))
      else
        call solver%setup_coo(2*cells, row(:entries), column(:entries), a(:entries), &
          'split=cpr block=2 rtol=1e-4 guess=zero')
      end if
      call solver%solve(-imbalance, change, report)
      if (.not. report%converged) error stop trim(report%message)
      iterations = iterations + int(report%iterations)
      pressure = pressure + change(1, :)
      water = water + min(max(change(2, :), -0.2_real64), 0.2_real64)
      water = min(max(water, 0.0_real64), 1.0_real64)
    end do
    if (newton > most_newton) error stop 'Newton has not converged'
    print '(i4, i8, i12, f16.4)', step, newton, iterations, sum(water)
    ! None has reached the far side yet.
    if (abs(sum(water) - step*m*inflow) > 1e-3_real64) error stop 'water was lost'
  end do
  call solver%destroy()

contains

  ! A cell's first equation balances its water, and its second its oil.
  subroutine assemble()
    integer :: i, j, cell
    real(real64) :: permeability

    entries = 0
    imbalance(1, :) = water - old
    imbalance(2, :) = old - water
    imbalance(1, 1::m) = imbalance(1, 1::m) - inflow
    do j = 1, m
      permeability = merge(10, 1, mod(j/5, 2) == 0)
      do i = 1, m
        cell = i + m*(j - 1)
        call add(2*cell - 1, 2*cell, 1.0_real64)
        call add(2*cell, 2*cell, -1.0_real64)
        call add_face(cell, merge(cell + 1, 0, i < m), permeability)
        if (j < m) call add_face(cell, cell + m, 0.5_real64)
      end do
    end do
  end subroutine assemble

  ! Each phase flows with its mobility upstream. Cell 0 is the outlet, at a pressure of zero. Both
  ! saturations get an entry, so that the pattern stays as the flow turns.
  subroutine add_face(left, right, conductance)
    integer, intent(in) :: left, right
    real(real64), intent(in) :: conductance
    real(real64) :: drop, mobility(2), slope(2), outwards
    integer :: upstream, phase, side, cell, equation

    drop = pressure(left)
    if (right > 0) drop = drop - pressure(right)
    upstream = merge(left, right, drop >= 0 .or. right == 0)
    mobility = conductance*[2*water(upstream)**2, (1 - water(upstream))**2]
    slope = conductance*[4*water(upstream), 2*water(upstream) - 2]
    do side = 1, merge(2, 1, right > 0)
      cell = merge(left, right, side == 1)
      outwards = 3 - 2*side
      do phase = 1, 2
        equation = 2*cell - 2 + phase
        imbalance(phase, cell) = imbalance(phase, cell) + outwards*mobility(phase)*drop
        call add(equation, 2*left - 1, outwards*mobility(phase))
        call add(equation, 2*left, merge(outwards*slope(phase)*drop, 0.0_real64, upstream == left))
        if (right == 0) cycle
        call add(equation, 2*right - 1, -outwards*mobility(phase))
        call add(equation, 2*right, merge(outwards*slope(phase)*drop, 0.0_real64, upstream /= left))
      end do
    end do
  end subroutine add_face

  subroutine add(i, j, value)
    integer, intent(in) :: i, j
    real(real64), intent(in) :: value

    entries = entries + 1
    row(entries) = i
    column(entries) = j
    a(entries) = value
  end subroutine add
end program reservoir
