! Counts and conversions from Fortran.
program convert_fortran
  use, intrinsic :: iso_fortran_env, only: int16, int32, int64, real64
  use harness
  use krill
  implicit none
  real(real64), parameter :: u(3, 3) = reshape([4, -2, 0, -1, 4, -2, 0, -1, 4], [3, 3])
  type(krill_context) :: context
  integer(int32), target :: ia(4), ja(7), rows(7), block_ia(3), block_ja(4)
  integer(int64), target :: starts(4)
  real(real64), target :: a(7), turned(7), blocks(2, 2, 4), room(5, 3)
  integer(int16) :: short
  integer(int32) :: nnz, stat
  integer(int64) :: wide
  character(len=200) :: errmsg

  do while (next_backend())
    call context%create(on_backend)
    room = 9
    room(1:5:2, :) = u
    ia = 0
    call krill_convert_count(context, krill_dense(room(1:5:2, :)), krill_csr(3, 3, ia), nnz)
    call check(nnz == 7 .and. all(ia == ia3), 'the count of a dense section fills the row starts')
    call krill_convert(context, krill_dense(room(1:5:2, :)), krill_csr(3, 3, ia, ja, a))
    call check(all(ja == ja3) .and. same_bits(a, u_values), 'a dense section becomes CSR')

    call krill_convert(context, krill_csr(3, 3, ia, ja, a), &
                       krill_csc(3, 3, starts, rows, turned, base=0))
    call check(all(starts == ia3 - 1) .and. all(rows == ja3 - 1) .and. &
               same_bits(turned, pack(u, abs(u) > 0)), 'CSR becomes CSC with other indices')

    call krill_convert_count(context, krill_csr(3, 3, ia, ja), krill_bsr(3, 3, 2), wide)
    call check(wide == 4, 'a count of blocks needs no arrays')
    call krill_convert(context, krill_csr(3, 3, ia, ja, a), &
                       krill_bsr(3, 3, 2, block_ia, block_ja, blocks))
    call check(all(block_ia == [1, 3, 5]) .and. all(block_ja == [1, 2, 1, 2]) .and. &
               same_bits([blocks], real([4, -2, -1, 4, 0, -1, 0, 0, 0, 0, -2, 0, 4, 0, 0, 0], &
                                        real64)), 'CSR becomes padded blocks')

    room = 9
    call krill_convert(context, krill_bsr(3, 3, 2, block_ia, block_ja, blocks), &
                       krill_dense(room(2:4, :), order='row'))
    call check(same_bits([room(2:4, :)], [transpose(u)]) .and. all(room(1:5:4, :) > 8), &
               'BSR becomes a row-major section')

    call krill_convert(context, krill_csr(3, 3, ia, ja, a), &
                       krill_bsr(3, 3, 2, block_ia, block_ja(:3), blocks(:, :, :3)), stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'stores 4', 'a wrong count')
    call krill_convert_count(context, krill_csr(3, 3, ia, ja), krill_coo(3, 3), short, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_type, 'nnz', 'a count of 16 bits')
    block_ia(:2) = [1, 2]
    call krill_convert_count(context, krill_bsr(46341, 46341, 46341, block_ia, block_ja, nnz=1), &
                             krill_coo(46341, 46341), nnz, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_too_large, '2147488281', 'a count past 32 bits')
    call context%destroy()
  end do
  call finish()
end program convert_fortran
