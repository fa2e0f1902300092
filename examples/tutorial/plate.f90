! The model of docs/tutorial.md: heat in a square plate of n by n cells, whose edges are held at 0.
! A heater lies near one corner, and a disc in the middle conducts 100 times better than the rest.
module plate
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  private
  public :: assemble, real64

  integer, parameter, public :: n = 400
  real(real64), parameter, public :: steady = huge(1.0_real64)  ! a time step that never ends

contains

  ! One implicit Euler step from the temperatures t, as CSR, for the lines of cells first to last.
  ! Every row has five entries. At an edge, the absent neighbour's entry is a zero on the diagonal.
  subroutine assemble(first, last, dt, t, ia, ja, a, b)
    integer, intent(in) :: first, last
    real(real64), intent(in) :: dt, t(n*(last - first + 1))
    integer, intent(out) :: ia(size(t) + 1), ja(5*size(t))
    real(real64), intent(out) :: a(5*size(t)), b(size(t))
    real(real64) :: mass, flow
    integer :: i, j, side, di, dj, row, k

    mass = merge(0.0_real64, 1/dt, dt >= steady)/n**2
    !$acc parallel loop collapse(2) default(present) private(row, k, di, dj, flow)
    do j = first, last
      do i = 1, n
        row = i + n*(j - first)
        k = 5*row - 4
        if (row == 1) ia(1) = 1
        ia(row + 1) = k + 5
        ja(k:k + 4) = i + n*(j - 1)
        a(k:k + 4) = 0
        a(k) = mass
        b(row) = mass*t(row) + heating(i, j)/n**2
        !$acc loop seq
        do side = 1, 4
          di = merge(2*side - 3, 0, side <= 2)
          dj = merge(0, 2*side - 7, side <= 2)
          flow = 2/(1/conductivity(i, j) + 1/conductivity(i + di, j + dj))
          a(k) = a(k) + flow
          if (min(i + di, j + dj) >= 1 .and. max(i + di, j + dj) <= n) then
            ja(k + side) = i + di + n*(j + dj - 1)
            a(k + side) = -flow
          end if
        end do
      end do
    end do
  end subroutine assemble

  pure real(real64) function conductivity(i, j)
    !$acc routine seq
    integer, value :: i, j

    conductivity = merge(100, 1, (i - n/2)**2 + (j - n/2)**2 < (n/4)**2)
  end function conductivity

  pure real(real64) function heating(i, j)
    !$acc routine seq
    integer, value :: i, j

    heating = merge(10000, 0, max(abs(i - n/5), abs(j - n/5)) < n/20)
  end function heating
end module plate
