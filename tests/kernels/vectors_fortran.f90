! The vector operations, the sorts and the inspection of matrices, from Fortran.
program vectors_fortran
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr
  use, intrinsic :: iso_fortran_env, only: int32, int64, real64
  use harness
  use krill
  implicit none
  type(krill_context) :: context
  integer(int32) :: stat
  character(len=200) :: errmsg

  do while (next_backend())
    call context%create(on_backend)
    call combinations()
    call reductions()
    call moves()
    call sorts()
    call inspection()
    call context%destroy()
  end do
  call finish()

contains

  logical function holds(x, expected)
    real(real64), intent(in) :: x(:)
    integer, intent(in) :: expected(:)

    holds = same_bits(x, real(expected, real64))
  end function holds

  subroutine combinations()
    real(real64) :: x(3), y(6), z(3)

    call krill_fill(context, 7, y)
    call krill_fill(context, 1.0, y(5:1:-2), n=2)
    call check(holds(y, [7, 7, 1, 7, 1, 7]), 'fill takes a section and a count')
    x = solution
    call krill_scale(context, 2, x)
    call krill_scale(context, -1, x, z)
    call check(holds([x, z], [2, 4, 6, -2, -4, -6]), 'scale works in place or not')
    call krill_axpy(context, 3, solution, x)
    call krill_axpy(context, 1, solution, x, z)
    call check(holds([x, z], [5, 10, 15, 6, 12, 18]), 'axpy works in place or not')
    call krill_axpby(context, 2, solution, -1, x)
    call krill_axpby(context, 1, solution, 2, x, z)
    call check(holds([x, z], [-3, -6, -9, -5, -10, -15]), 'axpby works in place or not')
    call krill_elementwise(context, x, '/', solution)
    call krill_elementwise(context, x, '-', solution, z)
    call check(holds([x, z], [-3, -3, -3, -4, -5, -6]), 'division and subtraction keep their order')
    call krill_elementwise(context, x, '*', solution)
    call krill_elementwise(context, x, '+', solution, z)
    call check(holds([x, z], [-3, -6, -9, -2, -4, -6]), 'elements are multiplied and added')
    call krill_elementwise(context, x, '%', solution, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_option, "'%'", 'an unknown op')
    call krill_axpy(context, 1, y, x, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_length, 'y has 3', 'a short y')
  end subroutine combinations

  subroutine reductions()
    complex(real64), parameter :: w(2) = [(0, 3), (4, 0)]
    complex(real64) :: dots(2)
    real(real64) :: found(4)
    integer(int64) :: total
    integer(int32) :: narrow

    call krill_dot(context, w, w, dots(1))
    call krill_dot(context, w, w, dots(2), conjugate=.false.)
    call check(holds(real(dots), [25, 7]), 'dot conjugates unless told not to')
    call krill_norm(context, w, found(1), '1')
    call krill_norm(context, w, found(2))
    call krill_norm(context, w, found(3), 'max')
    call krill_sum(context, solution, found(4))
    call check(holds(found, [7, 5, 4, 6]), 'norms and the sum are right')
    call krill_norm(context, w, found(1), 'l2', stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_option, 'max', 'an unknown norm')
    call krill_sum(context, [huge(narrow), 1_int32], total)
    call check(total == 2_int64**31, 'int32 adds up into int64')
    call krill_sum(context, [huge(narrow), 1_int32], narrow, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_too_large, 'int32', 'a sum that overflows')
  end subroutine reductions

  subroutine moves()
    real(real64) :: y(4)
    integer(int64), pointer :: counts(:)
    integer(int64) :: sums(4)
    type(c_ptr) :: address

    call krill_gather(context, [3, 1, 1, 2], solution, y)
    call check(holds(y, [3, 1, 1, 2]), 'gather counts from 1')
    call krill_scatter(context, [3, 0, 3], solution, y, base=0)
    call check(holds(y, [2, 1, 1, 3]), 'the last of equal indices wins a scatter')
    call krill_gather(context, [3], solution, y, length=2, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_index, 'outside 1 to 2', 'an index past length')

    call context%allocate(address, 4, sums)
    call c_f_pointer(address, counts, [4])
    call krill_fill(context, 2, counts)
    call krill_scan(context, counts)
    call krill_scan(context, counts, sums, exclusive=.true.)
    call check(all(sums == [0, 2, 6, 12]), 'scans work in the memory of the back end')
  end subroutine moves

  subroutine sorts()
    integer(int32), target :: rows(4), cols(4), ia(3), order(4)
    real(real64), target :: a(4)
    real(real64), pointer :: scratch(:)
    type(c_ptr) :: address
    integer(int64) :: bytes
    integer(int32) :: nnz

    rows = [2, 1, 2, 1]
    cols = [1, 2, 1, 1]
    a = [1, 2, 3, 4]
    call krill_sort_scratch(context, krill_coo(2, 2, rows, cols, a), bytes)
    call context%allocate(address, bytes/8, a)
    call c_f_pointer(address, scratch, [bytes/8])
    call krill_identity_permutation(context, order)
    call krill_coosort(context, krill_coo(2, 2, rows, cols, a), order, 'column', scratch)
    call check(all(order == [4, 1, 3, 2]) .and. holds(a, [4, 1, 3, 2]), 'COO sorts by column')
    call krill_coosort(context, krill_coo(2, 2, rows, cols, a))
    call check(all(rows == [1, 1, 2, 2]) .and. holds(a, [4, 2, 1, 3]), 'COO sorts by row')
    call krill_sum_duplicates(context, krill_coo(2, 2, rows, cols, a), a(1), stat=stat, &
                              errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_type, 'nnz must be', 'a real nnz')
    call krill_sum_duplicates(context, krill_coo(2, 2, rows, cols, a), nnz, scratch)
    call check(nnz == 3 .and. holds(a(:3), [4, 2, 4]), 'duplicates are summed')

    ia = [0, 3, 4]
    cols = [2, 0, 1, 0]
    call krill_identity_permutation(context, order, base=0, n=4)
    call krill_sort_columns(context, krill_csr(2, 3, ia, cols, base=0), order)
    call check(all(cols == [0, 1, 2, 0]) .and. all(order == [1, 2, 0, 3]), 'a pattern is sorted')
  end subroutine sorts

  subroutine inspection()
    integer(int32), target :: ia(4), ja(7)
    real(real64), target :: a(7)
    real(real64) :: d(3), inverse(3)

    ia = ia3
    ja = ja3
    a = u_values
    call krill_validate(context, krill_csr(3, 3, ia, ja, a))
    call krill_diagonal(context, krill_csr(3, 3, ia, ja, a), d)
    call krill_inverse_diagonal(context, krill_csr(3, 3, ia, ja, a), inverse)
    call check(holds([d, 4*inverse], [4, 4, 4, 1, 1, 1]), 'the diagonal and its inverse are right')
    ja(4) = 4
    call krill_validate(context, krill_csr(3, 3, ia, ja, a), stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_index, 'row 2 has column 4', 'a bad column')
  end subroutine inspection
end program vectors_fortran
