! Files from Fortran: arrays of every kind are allocated and filled, and what the compiler's own
! formatted output writes is read back as it was meant.
program fortran
  use, intrinsic :: iso_fortran_env, only: int32, int64, real32, real64
  use harness
  use krill
  implicit none
  character(len=len('scratch-fortran-4.txt')) :: path
  character(len=300) :: errmsg = ''
  integer(int32) :: stat, unit

  ! Builds of this program with other default kinds may run at the same time.
  path = 'scratch-fortran-'//achar(iachar('0') + storage_size(0)/8)//'.txt'
  call test_kinds()
  call test_dense()
  call test_vectors()
  call test_refusals()
  call test_format('(4E20.12)')
  call test_format('(1P,3D24.15)')
  call test_format('(3D21.15)')
  call test_format('(2(1X,ES19.11E3))')
  call test_format('(3EN22.12)')
  call test_format('(4G20.12)')
  call test_format('(1P,5F16.11)')
  open (newunit=unit, file=path)
  close (unit, status='delete')
  call finish()

contains

  subroutine write_lines(lines)
    character(len=*), intent(in) :: lines(:)

    open (newunit=unit, file=path, status='replace')
    write (unit, '(a)') lines
    close (unit)
  end subroutine write_lines

  subroutine test_kinds()
    integer(int32), allocatable :: ia(:), ja(:)
    integer(int64), allocatable :: wide_ia(:), wide_ja(:)
    real(real32), allocatable :: singles(:)
    real(real64), allocatable :: doubles(:), x(:)
    complex(real32), allocatable :: single_pairs(:)
    complex(real64), allocatable :: double_pairs(:)
    integer(int64) :: ncols

    call krill_write_csr(path//'   ', ia3, ja3, u_values/3)
    call krill_read_csr(path, ia, ja, doubles)
    call check(all(ia == ia3) .and. all(ja == ja3) .and. same_bits(doubles, u_values/3), &
               'CSR reads back exactly, 1-based')
    x = 0*u_b
    call krill_solve(ia, ja, doubles, u_b/3, x, options='backend=cpu rtol=1e-13')
    call check(near(x, solution), 'what was read can be solved')
    call krill_write_csr(path, [ia3, -1_int32], int(ja3, int64), real(u_values, real32), n=3, ncols=5)
    call krill_read_csr(path, wide_ia, ja, singles, ncols=ncols)
    call check(all(wide_ia == ia3) .and. all(ja == ja3) .and. ncols == 5 .and. &
               same_bits(real(singles, real64), u_values), 'a rectangle in real32, with int64 starts')
    call krill_read_csr(path, ia, wide_ja, single_pairs)
    call check(all(wide_ja == ja3) .and. all(abs(single_pairs - u_values) <= 0), &
               'a real file fills a complex array')
    call krill_write_csr(path, ia3, ja3, cmplx(u_values, t_values, real64))
    call krill_read_csr(path, wide_ia, wide_ja, double_pairs)
    call check(same_bits(real(double_pairs), u_values) .and. &
               same_bits(aimag(double_pairs), t_values), 'complex values with int64 indices')
    call krill_read_csr(path, ia, ja, doubles, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_type, 'complex', 'a real array for a complex file')
    call check(.not. (allocated(ia) .or. allocated(ja) .or. allocated(doubles)), &
               'a failure leaves nothing allocated')
  end subroutine test_kinds

  subroutine test_dense()
    real(real64) :: table(2, 3)
    real(real64), allocatable :: vector(:), array(:, :)
    complex(real32), allocatable :: pairs(:)

    table = reshape(u_values(:6)/7, [2, 3])
    call krill_write_dense(path, table)
    call krill_read_dense(path, array)
    call check(all(shape(array) == [2, 3]) .and. same_bits([array], [table]), &
               'an array of rank 2 keeps its shape')
    call krill_read_dense(path, vector, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_length, '2 by 3', 'a vector for such a file')
    call krill_write_dense(path, table(2, 3:1:-1))
    call krill_read_dense(path, vector)
    call check(same_bits(vector, table(2, 3:1:-1)), 'a section is written as a vector')
    open (newunit=unit, file=path, status='replace')
    write (unit, *) (1.5_real32, -2.0_real32)
    write (unit, *) (0.25_real32, 4.0_real32)
    close (unit)
    call krill_read_dense(path, pairs)
    call check(same_bits(real([real(pairs), aimag(pairs)], real64), &
                         [1.5_real64, 0.25_real64, -2.0_real64, 4.0_real64]), &
               'list-directed output is a plain column')
  end subroutine test_dense

  subroutine test_vectors()
    integer(int32), allocatable :: ia(:), ja(:)
    real(real64), allocatable :: a(:), b(:, :), guess(:, :), exact(:, :)

    call write_lines([character(len=40) :: 'title', '5 1 1 1 2', 'RRA 2 3 1 0', &
                      '(9I2) (9I2) (9F3.0) (9F3.0)', 'FNX 1 0', ' 1 1 1 2', ' 2', ' 7.', ' 4. 5.', &
                      ' 1. 2. 3.'])
    call krill_read_csr(path, ia, ja, a, b=b, guess=guess, solution=exact)
    call check(all(ia == [1, 1, 2]) .and. all(ja == [3]) .and. all(shape(guess) == [3, 0]) .and. &
               all(shape(b) == [2, 1]) .and. same_bits([b], [4.0_real64, 5.0_real64]) .and. &
               same_bits([exact], solution), 'a Harwell-Boeing file gives its vectors')
  end subroutine test_vectors

  subroutine test_refusals()
    integer(int32), allocatable :: ia(:), ja(:)
    real(real64), allocatable :: a(:), array(:, :)
    real(real64) :: no_integer

    call krill_read_csr('absent.mtx', ia, ja, a, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_file, 'absent.mtx: cannot open', 'a missing file')
    call write_lines([character(len=50) :: '%%MatrixMarket matrix coordinate real general', &
                      '2000000000 2000000000 1', '1 1 1'])
    call krill_read_dense(path, array, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_memory, 'no memory', 'a dense array of 32 EB')
    no_integer = 0
    call krill_read_csr(path, ia, ja, a, stat, errmsg, ncols=no_integer)
    call check_refusal(stat, errmsg, krill_error_type, 'ncols', 'a real ncols')
    call krill_write_csr(path, ia3, ja3 + 1_int32, t_values, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_index, 'row 2 has column 4', 'a column past the end')
    call write_lines([character(len=3) :: '1.5', '2,5'])
    call krill_read_dense(path, a, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_format, 'line 2', 'a decimal comma')
  end subroutine test_refusals

  ! The reference is the compiler's own formatted input.
  subroutine test_format(format)
    character(len=*), intent(in) :: format
    integer(int32), parameter :: n = 23
    integer(int32), allocatable :: ia(:), ja(:)
    real(real64), allocatable :: a(:)
    real(real64) :: written(n), expected(n)
    integer(int32) :: k

    written = [(sin(real(k, real64)), k=1, n)]
    if (index(format, 'F') == 0) written = written*[(10.0_real64**((k - 12)*abs(k - 12)), k=1, n)]
    open (newunit=unit, file=path, status='replace')
    write (unit, '(a/5i14/a3, 11x, 4i14/2a16, a20)') 'title', 0, 0, 0, 0, 0, 'RRA', n, 1, n, 0, &
      '(2I2)', '(20I2)', format
    write (unit, '(2i2)') 1, n + 1
    write (unit, '(20i2)') (k, k=1, n)
    write (unit, format) written
    rewind (unit)
    read (unit, '(//////)')
    read (unit, format) expected
    close (unit)
    call krill_read_csr(path, ia, ja, a, stat, errmsg)
    if (stat /= krill_success) a = 0*written
    call check(same_bits(a, expected), format//' reads as in Fortran', errmsg)
  end subroutine test_format
end program fortran
