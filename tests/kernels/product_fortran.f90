! The products with a matrix as it is stored, from Fortran.
program product_fortran
  use, intrinsic :: iso_fortran_env, only: int32, real64
  use harness
  use krill
  implicit none
  complex(real64), parameter :: unit = (0, 1)
  real(real64), parameter :: transposed_b(3) = [0, 1, 10]
  type(krill_context) :: context
  type(krill_matrix) :: u
  integer(int32), target :: ia(4), ja(7), rows(7), block_ia(3), block_ja(4)
  real(real64), target :: a(7), blocks(2, 2, 4), y(6), b(4, 2), c(5, 2), across(2, 3)
  complex(real64), target :: imaginary(7), z(3)
  integer(int32) :: stat
  character(len=200) :: errmsg

  ia = ia3
  ja = ja3
  a = u_values
  imaginary = unit*a
  rows = [1, 1, 2, 2, 2, 3, 3]
  block_ia = [1, 3, 5]
  block_ja = [1, 2, 1, 2]
  blocks = reshape([4, -2, -1, 4, 0, -1, 0, 0, 0, 0, -2, 0, 4, 0, 0, 0], shape(blocks))
  b = nan
  b(:3, 1) = solution
  b(:3, 2) = 2*solution
  u = krill_csr(3, 3, ia, ja, a)
  do while (next_backend())
    call context%create(on_backend)
    y = 1
    call krill_mv(context, 2, u, solution, -1.0, y(5:1:-2))
    call check(same_bits(y, real([15, 1, 5, 1, 3, 1], real64)), 'CSR multiplies into a section')
    y = nan
    call krill_mv(context, 1, u, solution, 0, y, op='T')
    call check(same_bits(y(:3), transposed_b), 'the transpose does not read y')
    call krill_mv(context, unit, krill_csr(3, 3, ia, ja, imaginary), cmplx(solution, kind=real64), &
                  0, z, op='C')
    call check(near(real(z), transposed_b), 'the adjoint conjugates')
    call krill_mv(context, 1, krill_bsr(3, 3, 2, block_ia, block_ja, blocks), solution, 0, y)
    call check(same_bits(y(:3), u_b), 'BSR has partial blocks at its edges')
    call krill_mv(context, 1, krill_coo(3, 3, rows, ja, a), solution, 0, y, sorted=.true.)
    call check(same_bits(y(:3), u_b), 'COO is taken as sorted')
    call krill_mv(context, 1, u, [2.0_real64**70, 0.25_real64, -2.0_real64**71], 0, y, &
                  extended=.true.)
    call check(same_bits(y(2:2), [1.0_real64]), 'extended sums survive cancellation')

    c = 1
    call krill_mm(context, 1, u, b(:3, :), 1, c(2:4, :))
    call check(same_bits([c], real([1, 3, 4, 9, 1, 1, 5, 7, 17, 1], real64)), &
               'sections give the leading dimensions')
    across = transpose(b(:3, :))
    call krill_mm(context, 1, u, across, 0, c(:3, :), op='T', order='row', c_order='column')
    call check(same_bits([c(:3, :)], [transposed_b, 2*transposed_b]), 'B is row-major')
    call krill_mm(context, 1, u, b(:3, :), 0, across, c_order='row')
    call check(same_bits([transpose(across)], [u_b, 2*u_b]), 'C is row-major')

    call krill_mv(context, 1, u, solution(:2), 0, y, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_length, 'x has 2', 'a short x')
    call krill_mv(context, 1, krill_coo(3, 3, rows, ja, a), solution, 0, y, op='T', sorted=.true., &
                  stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_index, 'sorted by column', 'a broken promise')
    call krill_mm(context, 1, u, b, 0, c, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'B 4 by 2', 'shapes that do not fit')
    call krill_mm(context, 1, u, solution, 0, c, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_length, 'rank 2', 'a vector for B')
    call context%destroy()
  end do
  call finish()
end program product_fortran
