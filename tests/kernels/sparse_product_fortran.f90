! Sparse times sparse, and the masked product, from Fortran.
program sparse_product_fortran
  use, intrinsic :: iso_fortran_env, only: int32, int64, real64
  use harness
  use krill
  implicit none
  type(krill_context) :: context
  integer(int32), target :: ia(4), ja(7)
  integer(int32) :: stat
  character(len=200) :: errmsg

  ia = ia3
  ja = ja3
  do while (next_backend())
    call context%create(on_backend)
    call multiply_sparse()
    call multiply_masked()
    call context%destroy()
  end do
  call finish()

contains

  subroutine multiply_sparse()
    real(real64), target :: a(7), b(7), c(9)
    integer(int64), target :: ic(4)
    integer(int32), target :: jc(9)
    type(krill_matrix) :: t, u
    integer(int32) :: nnz
    real(real64) :: no_count

    a = t_values
    b = u_values
    t = krill_csr(3, 3, ia, ja, a)
    u = krill_csr(3, 3, ia, ja, b)
    ic = 1
    call krill_sparse_product(context, t, u, krill_csr(3, 3, ic, jc, c), stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'count it first', 'a product with no count')
    call krill_sparse_product_count(context, t, u, krill_csr(3, 3, ic), no_count, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_type, 'nnz must be', 'a real nnz')

    call krill_sparse_product_count(context, t, u, krill_csr(3, 3, ic), nnz)
    call check(nnz == 9 .and. all(ic == [1, 4, 7, 10]), 'the count fills the row starts')
    call krill_sparse_product(context, t, u, krill_csr(3, 3, ic, jc, c))
    call check(all(jc == [1, 2, 3, 1, 2, 3, 1, 2, 3]) .and. &
               same_bits(c, real([10, -6, 1, -8, 11, -6, 2, -8, 9], real64)), 'T times U is right')
  end subroutine multiply_sparse

  subroutine multiply_masked()
    complex(real64), target :: a(4, 3), b(3, 2), c(7)
    complex(real64) :: whole(3, 3)
    integer(int32), target :: flags(7), ic(4), jc(3)
    type(krill_matrix) :: left, right, mask
    integer(int64) :: nnz
    integer :: i, k

    a = reshape([(cmplx(i, 1 - i, real64), i=1, 12)], [4, 3])
    b = reshape([(cmplx(2, i, real64), i=1, 6)], [3, 2])
    whole = matmul(conjg(transpose(a(1:3:2, :))), transpose(b))
    left = krill_dense(a(1:3:2, :))
    right = krill_dense(b, order='row')
    flags = [0, 1, 0, 0, -4, 0, 2]
    mask = krill_csr(3, 3, ia, ja, flags)

    call krill_masked_product(context, left, right, mask, krill_csr(3, 3, ia, ja, c))
    call check(all(abs(c - [((whole(i, ja(k)), k=ia(i), ia(i + 1) - 1), i=1, 3)]) < 1e-12_real64), &
               'a structural mask shares its pattern')

    call krill_masked_product_count(context, mask, krill_csr(3, 3, ic), nnz, valued=.true.)
    call check(nnz == 3 .and. all(ic == [1, 2, 3, 4]), 'the zeros of a valued mask do not count')
    call krill_masked_product(context, left, right, mask, krill_csr(3, 3, ic, jc, c), valued=.true.)
    call check(all(jc == [2, 3, 3]) .and. &
               all(abs(c(:3) - [whole(1, 2), whole(2, 3), whole(3, 3)]) < 1e-12_real64), &
               'a valued mask keeps the rest')
  end subroutine multiply_masked
end program sparse_product_fortran
