! Step 1 of docs/tutorial.md: the code as it was, with its own conjugate gradients.
program own_cg
  use plate
  implicit none
  integer, allocatable :: ia(:), ja(:)
  real(real64), allocatable :: a(:), b(:), t(:)
  integer :: iterations

  allocate (ia(n*n + 1), ja(5*n*n), a(5*n*n), b(n*n))
  allocate (t(n*n), source=0.0_real64)
  call assemble(1, n, steady, t, ia, ja, a, b)
  call cg(ia, ja, a, b, t, iterations)
  print '(i0, a, f7.4)', iterations, ' iterations, hottest cell ', maxval(t)
  deallocate (ia, ja, a, b, t)

contains

  ! With the diagonal as preconditioner, from x = 0. Writes each relative residual to a file.
  subroutine cg(ia, ja, a, b, x, iterations)
    integer, intent(in) :: ia(:), ja(:)
    real(real64), intent(in) :: a(:), b(:)
    real(real64), intent(out) :: x(:)
    integer, intent(out) :: iterations
    real(real64), allocatable :: r(:), p(:), q(:), diagonal(:)
    real(real64) :: rz, old_rz, alpha, residual
    integer :: row, k, unit

    allocate (r, p, q, diagonal, source=b)
    diagonal(:) = a(ia(:size(b)))
    x = 0
    p(:) = r/diagonal
    rz = dot_product(r, p)
    open (newunit=unit, file='own_cg.txt')
    do iterations = 0, 10000
      residual = sqrt(dot_product(r, r)/dot_product(b, b))
      write (unit, *) iterations, residual
      if (residual <= 1e-8_real64) exit
      do row = 1, size(b)
        q(row) = 0
        do k = ia(row), ia(row + 1) - 1
          q(row) = q(row) + a(k)*p(ja(k))
        end do
      end do
      alpha = rz/dot_product(p, q)
      x = x + alpha*p
      r(:) = r - alpha*q
      old_rz = rz
      rz = dot_product(r, r/diagonal)
      p(:) = r/diagonal + (rz/old_rz)*p
    end do
    close (unit)
  end subroutine cg
end program own_cg
