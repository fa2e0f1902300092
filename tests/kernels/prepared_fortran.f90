! The prepared matrix, the descriptions of matrices, and the context's stream, from Fortran.
program prepared_fortran
  use, intrinsic :: iso_c_binding, only: c_null_ptr
  use, intrinsic :: iso_fortran_env, only: int32, int64, real64
  use harness
  use krill
  implicit none
  type(krill_context) :: context
  type(krill_prepared) :: prepared
  type(krill_matrix) :: blank
  integer(int32), target :: ia(4), ja(7), rows(7)
  real(real64), target :: a(7), y(6)
  integer(int32) :: stat
  character(len=200) :: errmsg

  ia = ia3
  ja = ja3
  rows = [1, 1, 2, 2, 2, 3, 3]
  do while (next_backend())
    a = u_values
    call context%create(on_backend)
    call context%set_stream(c_null_ptr)
    call prepared%mv(1, solution, 0, y, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_state, 'not set up', 'a product before setup')

    call prepared%setup(context, krill_csr(3, 3_int64, ia, ja, a))
    y = 1
    call prepared%mv(2, solution, -1.0, y(1:5:2))
    call check(same_bits(y, real([3, 1, 5, 1, 15, 1], real64)), 'CSR multiplies into a section')

    call prepared%setup(context, krill_csc(3, 3, ia, ja, a), op='T', extended=.true.)
    call prepared%mv(1, solution, 0, y)
    call check(same_bits(y(:3), u_b), 'the transpose of CSC is CSR')

    call prepared%setup(context, krill_coo(3, 3, rows, ja, a))
    call prepared%update(t_values)
    call prepared%mv(1, solution, 0, y)
    call context%synchronize()
    call check(same_bits(y(:3), t_b), 'COO takes new values')

    call prepared%setup(context, krill_csr(3, 3, ia, ja, a, base=0), stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_index, 'base=1', 'the wrong base')
    call prepared%setup(context, krill_csr(3, 3, ia, ja, a, nnz=6), stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'count 7', 'the wrong nnz')
    call prepared%setup(context, krill_csr(3.0, 3, ia, ja, a), stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_type, 'm must be', 'a real size')
    call prepared%setup(context, krill_csr(3, 3, ia, ja, a), op='X', stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_option, "'X'", 'an unknown op')
    call prepared%setup(context, blank, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_state, 'no matrix', 'a blank description')
    call prepared%mv(1, solution, 0, y)
    call check(same_bits(y(:3), t_b), 'a failed setup keeps the old matrix')

    call prepared%destroy()
    call context%destroy()
  end do
  call finish()
end program prepared_fortran
