! A solver of one's own from Krill's kernels. It assembles linear finite elements for
! -(k u')' + u = f where the back end works, and solves them by Jacobi CG with all its scalars there
! too. The pointers may hold device addresses, so they are passed on and never read.
program blocks
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr
  use, intrinsic :: iso_fortran_env, only: int32, int64, real64
  use krill
  implicit none
  integer, parameter :: elements = 500, n = elements + 1, terms = 4*elements
  type(krill_context) :: context
  type(krill_matrix) :: a
  real(real64), pointer :: wanted(:), b(:), u(:)
  real(real64) :: error
  integer(int64) :: entries
  integer :: iterations

  call context%create()
  call assemble(a, entries)
  wanted => new_ramp(n)
  b => new_reals(n)
  u => new_reals(n)
  call krill_mv(context, 1, a, wanted, 0, b)
  call solve(a, b, u, iterations)

  call krill_axpy(context, -1, wanted, u)
  call krill_norm(context, u, error, norm='max')
  print '(i0, 3a, i0, a, es8.1)', entries, ' entries on the ', context%backend(), ': ', &
    iterations, ' iterations, largest error', error
  call context%destroy()
  if (.not. (entries == 3*n - 2 .and. error < 1e-9_real64)) error stop 'the answer is wrong'

contains

  ! Element e, of unit length, joins nodes e and e + 1 with k [1 -1; -1 1] + I / 2.
  subroutine assemble(a, entries)
    type(krill_matrix), intent(out) :: a
    integer(int64), intent(out) :: entries
    integer(int32), pointer :: nodes(:), rows(:), cols(:), ia(:), ja(:)
    real(real64), pointer :: k(:), values(:), summed(:)
    integer :: i, j, first, last

    nodes => new_indices(n)
    rows => new_indices(terms)
    cols => new_indices(terms)
    values => new_reals(terms)
    k => new_ramp(elements)
    call krill_identity_permutation(context, nodes)
    call krill_scale(context, 100, k)
    do i = 0, 1
      do j = 0, 1
        first = (2*i + j)*elements + 1
        last = first + elements - 1
        call context%copy(nodes(1 + i:elements + i), rows(first:last))
        call context%copy(nodes(1 + j:elements + j), cols(first:last))
        call krill_fill(context, merge(0.5, 0.0, i == j), values(first:last))
        call krill_axpy(context, merge(1, -1, i == j), k, values(first:last))
      end do
    end do
    call krill_sum_duplicates(context, krill_coo(n, n, rows, cols, values), entries)

    ia => new_indices(n + 1)
    ja => new_indices(int(entries))
    summed => new_reals(int(entries))
    a = krill_csr(n, n, ia, ja, summed)
    call krill_convert(context, krill_coo(n, n, rows, cols, values, nnz=entries), a)
  end subroutine assemble

  ! Solves A x = r from x = 0, and leaves the residual in r.
  subroutine solve(a, r, x, iterations)
    type(krill_matrix), intent(in) :: a
    real(real64), pointer, intent(in) :: r(:), x(:)
    integer, intent(out) :: iterations
    type(krill_prepared) :: prepared
    real(real64), pointer :: inverse(:), z(:), p(:), q(:), rho(:), next_rho(:), ratio(:)
    real(real64) :: residual

    inverse => new_reals(n)
    z => new_reals(n)
    p => new_reals(n)
    q => new_reals(n)
    rho => new_reals(1)
    next_rho => new_reals(1)
    ratio => new_reals(1)
    call prepared%setup(context, a)
    call krill_inverse_diagonal(context, a, inverse)
    call krill_fill(context, 0, x)
    call krill_elementwise(context, inverse, '*', r, p)
    call krill_dot(context, r, p, rho)
    do iterations = 1, n
      call prepared%mv(1, p, 0, q)
      call krill_dot(context, p, q, ratio)
      call krill_elementwise(context, rho, '/', ratio, ratio)
      call krill_axpy(context, ratio, p, x)
      call krill_scale(context, -1, ratio)
      call krill_axpy(context, ratio, q, r)
      call krill_norm(context, r, residual)
      if (residual <= 1e-10_real64) exit
      call krill_elementwise(context, inverse, '*', r, z)
      call krill_dot(context, r, z, next_rho)
      call krill_elementwise(context, next_rho, '/', rho, ratio)
      call krill_axpby(context, 1, z, ratio, p)
      call context%copy(next_rho, rho)
    end do
    call prepared%destroy()
  end subroutine solve

  ! 1/length, 2/length, ... 1
  function new_ramp(length) result(ramp)
    integer, intent(in) :: length
    real(real64), pointer :: ramp(:)

    ramp => new_reals(length)
    call krill_fill(context, 1.0_real64/length, ramp)
    call krill_scan(context, ramp)
  end function new_ramp

  function new_reals(length) result(array)
    integer, intent(in) :: length
    real(real64), pointer :: array(:)
    type(c_ptr) :: address

    call context%allocate(address, length, mold=0.0_real64)
    call c_f_pointer(address, array, [length])
  end function new_reals

  function new_indices(length) result(array)
    integer, intent(in) :: length
    integer(int32), pointer :: array(:)
    type(c_ptr) :: address

    call context%allocate(address, length, mold=0_int32)
    call c_f_pointer(address, array, [length])
  end function new_indices
end program blocks
