! Stokes flow around a heavy, stiff block that sinks through a square, on a staggered grid. The
! solver sees a saddle point in the matrix, so it needs no options. A second solve names the fields,
! and gives the pressure's mass matrix over the viscosity for the Schur complement.
program stokes
  use, intrinsic :: iso_fortran_env, only: real64
  use krill
  implicit none
  integer, parameter :: m = 64, cells = m**2, across = (m - 1)*m, velocities = across + cells
  integer, parameter :: n = velocities + cells, room = 32*cells
  real(real64), parameter :: signs(4) = [-1, 1, -1, 1]
  type(krill_solver) :: solver
  integer :: row(room), column(room), entries, cell
  real(real64) :: a(room), b(n), found(n), named(n), viscosity(cells)

  call assemble()
  call solver%setup_coo(n, row(:entries), column(:entries), a(:entries))
  call solve('with no options', found)

  call solver%set_field_sizes([velocities, cells])
  call solver%set_schur([(cell, cell=1, cells + 1)], [(cell, cell=1, cells)], 1/viscosity)
  call solve('with a mass matrix', named)
  call solver%destroy()

  print '(a, f8.3)', 'the block sinks at', -found(across + 3*m/8 + m*(5*m/8))
  if (any(found(across + 1:velocities) > 0 .and. viscosity > 1)) error stop 'the block rises'
  if (norm2(named - found) > 1e-5_real64*norm2(found)) error stop 'the two solutions differ'

contains

  subroutine solve(title, x)
    character(len=*), intent(in) :: title
    real(real64), intent(out) :: x(:)
    type(krill_report) :: report

    x = 0
    call solver%solve(b, x, report)
    if (.not. report%converged) error stop trim(report%message)
    print '(a, t21, a, i4, a)', title, trim(report%precond), report%iterations, ' iterations'
  end subroutine solve

  ! The walls slip, and the top is open. A face on a wall has the number 0.
  subroutine assemble()
    integer :: i, j, k, east, faces(4)

    entries = 0
    b = 0
    do j = 1, m
      do i = 1, m
        cell = i + m*(j - 1)
        east = i + (m - 1)*(j - 1)
        faces = [merge(east - 1, 0, i > 1), merge(east, 0, i < m), &
          merge(across + cell - m, 0, j > 1), across + cell]
        viscosity(cell) = 1
        if (4*i > m .and. 2*i <= m .and. 2*j > m .and. 4*j <= 3*m) then
          viscosity(cell) = 1000
          b(faces(4)) = -1
        end if
        call add_strain(faces(1:2), 2*viscosity(cell))
        call add_strain(faces(3:4), 2*viscosity(cell))
        if (i < m .and. j < m) &
          call add_strain([east, east + m - 1, faces(4), faces(4) + 1], viscosity(cell))
        do k = 1, 4
          call add(velocities + cell, faces(k), -signs(k))
          call add(faces(k), velocities + cell, -signs(k))
        end do
      end do
    end do
  end subroutine assemble

  ! A strain rate is a sum of differences of velocities, and its square dissipates energy.
  subroutine add_strain(faces, weight)
    integer, intent(in) :: faces(:)
    real(real64), intent(in) :: weight
    integer :: k, l

    do k = 1, size(faces)
      do l = 1, size(faces)
        call add(faces(k), faces(l), weight*signs(k)*signs(l))
      end do
    end do
  end subroutine add_strain

  subroutine add(i, j, value)
    integer, intent(in) :: i, j
    real(real64), intent(in) :: value

    if (i == 0 .or. j == 0) return
    entries = entries + 1
    row(entries) = i
    column(entries) = j
    a(entries) = value
  end subroutine add
end program stokes
