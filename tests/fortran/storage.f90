! Blocks, padded rows and faces, each against a matrix that its transpose would not pass for.
program storage
  use, intrinsic :: iso_fortran_env, only: int32, int64, real64
  use harness
  use krill
  implicit none
  ! U in padded rows, with rubbish in the spare places.
  integer, parameter :: counts(3) = [2, 3, 2]
  integer, parameter :: columns(4, 3) = reshape([1, 2, -7, 99, 2, 1, 3, 0, 3, 2, 0, 0], &
                                                       [4, 3])
  real(real64), parameter :: table(4, 3) = reshape([real(real64) :: 4, -1, nan, nan, 4, -2, -1, &
                                                    nan, 4, -2, nan, nan], [4, 3])
  ! U on faces, the second of which runs backwards. The last owner is that of a boundary face.
  integer, parameter :: owner(3) = [1, 3, 1], neighbour(2) = [2, 2]
  real(real64), parameter :: diagonal(3) = 4, upper(2) = [-1, -2], lower(2) = [-2, -1]
  type(krill_solver) :: solver
  character(len=300) :: errmsg = ''
  integer(int32) :: stat = -1

  do while (next_backend())
    call test_blocks()
    call test_split_blocks()
    call test_padded_rows()
    call test_padded_refusals()
    call test_faces()
    call test_hermitian_faces()
    if (.not. moves_assumed_size()) &
      call test_assumed_size(counts, columns, table, owner, neighbour, diagonal, upper, lower)
    call solver%destroy()
  end do
  call finish()

contains

  subroutine check_solves(b, expected, name)
    real(real64), intent(in) :: b(:), expected(:)
    character(len=*), intent(in) :: name
    type(krill_report) :: report
    real(real64) :: x(size(b))

    x = 0
    call solver%solve(b, x, report)
    call check(report%converged .and. near(x, expected) .and. report%backend == backend, name, &
               report%message)
  end subroutine check_solves

  subroutine test_blocks()
    integer, parameter :: ia(3) = [1, 3, 4], ja(3) = [2, 1, 2]
    real(real64), parameter :: x(4) = [1, 2, 3, 4]
    real(real64) :: dense(4, 4), a(2, 2, 3), b(4)

    dense = reshape([9, 1, 0, 0, 2, 8, 0, 0, -1, 3, 7, -2, 0, 1, 1, 6], [4, 4])
    a = reshape([dense(1:2, 3:4), dense(1:2, 1:2), dense(3:4, 3:4)], shape(a))
    b = matmul(dense, x)
    call solver%setup_bsr(ia, ja, a, 2, on_backend)
    call check_solves(b, x, 'blocks in a(2, 2, nnz)')
    call solver%update(2*a)
    call check_solves(b, x/2, 'an update of blocks')
    call solver%setup_bsr([ia, 0], ja, reshape(a, shape(a), order=[2, 1, 3]), 2_int64, &
                          on_backend, block_rows=2, order='row')
    call check_solves(b, x, 'blocks stored by rows, with spare room in ia')

    call solver%setup_bsr(ia, ja, a, 2, on_backend, stat, errmsg, order='diagonal')
    call check_refusal(stat, errmsg, krill_error_option, "'diagonal'", 'an unknown order')
    call solver%setup_bsr(ia, ja, a, 0, on_backend, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'block', 'a block of side 0')
    call solver%setup_bsr(ia, ja, a(:, :, :2), 2, on_backend, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_length, '12', 'a missing block')
    call check_solves(b, x, 'refused blocks leave the old matrix')
  end subroutine test_blocks

  subroutine test_split_blocks()
    real(real64), parameter :: x(4) = [1, 2, 3, 4]
    real(real64) :: dense(4, 4), on(2, 2, 2), above(2, 2), below(2, 2), b(4)

    dense = reshape([9, 1, 2, -1, 2, 8, 0, 1, -1, 3, 7, -2, 0, 1, 1, 6], [4, 4])
    on = reshape([dense(1:2, 1:2), dense(3:4, 3:4)], shape(on))
    above = dense(1:2, 3:4)
    below = dense(3:4, 1:2)
    b = matmul(dense, x)
    call solver%setup_split_bsr(2, on, [0, 1, 1], [2], above, [0, 0, 1], [1], below, on_backend)
    call check_solves(b, x, 'blocks in three arrays, with starts from 0')
    call solver%update_split_bsr(2*on, 2*above, 2*below)
    call check_solves(b, x/2, 'an update of split blocks')
    call solver%setup_faces([1], [2], on, above, below, on_backend, block=2)
    call check_solves(b, x, 'faces with blocks')

    dense(3:4, 1:2) = transpose(above)
    call solver%setup_split_bsr(2, on, [1, 2, 2], [2], above, options=on_backend)
    call check_solves(matmul(dense, x), x, 'split blocks with no lower part')
    call solver%setup_split_bsr(2, on, [1, 2, 2], [2], above, lower=below, stat=stat, errmsg=errmsg)
    call check(stat /= krill_success .and. index(errmsg, 'lower_ia') > 0, &
               'lower blocks with no pattern are refused', errmsg)
  end subroutine test_split_blocks

  subroutine test_padded_rows()
    real(real64) :: scale

    scale = 2
    call solver%setup_padded(counts, columns, table, on_backend)
    call check_solves(u_b, solution, 'padded rows in (width, n)')
    call solver%update(scale*table)
    call check_solves(u_b, solution/2, 'an update of padded rows')
    call solver%update(transpose(table), stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_length, 'values has shape (3, 4)', &
                       'an update with a transposed table')
    call solver%update([table])
    call check_solves(u_b, solution, 'an update with the table as a list')
    call solver%setup_padded(int(counts, int64), transpose(columns), transpose(table), on_backend)
    call check_solves(u_b, solution, 'padded rows in (n, width)')
    call solver%setup_padded([counts, 9], columns(:3, :), table(:3, :), on_backend, n=3, &
                             order='row')
    call check_solves(u_b, solution, 'a square section by rows')
    call solver%setup_padded(counts, transpose(columns(:3, :)), transpose(table(:3, :)), &
                             on_backend, order='column')
    call check_solves(u_b, solution, 'a square table by columns')
    call solver%setup_padded([1], reshape([1], [1, 1]), table(:1, :1), on_backend)
    call check_solves([8.0_real64], [2.0_real64], 'one row of one place needs no order')
  end subroutine test_padded_rows

  subroutine test_padded_refusals()
    call solver%setup_padded(counts, columns(:3, :), table(:3, :), on_backend, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'needs order', 'a square with no order')
    call solver%setup_padded(counts, columns, transpose(table), on_backend, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_length, &
                       'values has shape (3, 4) but cols has (4, 3)', 'a transposed table')
    call solver%setup_padded(counts(:2), columns, table, on_backend, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_length, 'not fit 2 rows', 'a table of other rows')
    call solver%setup_padded(counts, columns, table, on_backend, stat, errmsg, order='column')
    call check_refusal(stat, errmsg, krill_error_length, 'not fit 3 rows', 'the wrong order')
    call solver%setup_padded(counts, ja3, u_values, on_backend, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_length, 'rank 2', 'a table of rank 1')
    call solver%setup_padded([2, 5, 2], columns, table, on_backend, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_index, 'row 2', 'a count past the width')
  end subroutine test_padded_refusals

  subroutine test_faces()
    call solver%setup_faces(owner, neighbour, diagonal, upper, lower, on_backend)
    call check_solves(u_b, solution, 'faces with upper and lower values')
    call solver%update_faces(2*diagonal, 2*upper, 2*lower, 'rtol=1e-10')
    call check_solves(u_b, solution/2, 'an update of faces')
    call solver%update_faces(diagonal, upper, stat=stat, errmsg=errmsg)
    call check(stat /= krill_success, 'an update that leaves out lower is refused')

    call solver%setup_faces(owner, [2, 2, 0], [real(real64) :: 2, 2, 2, nan], &
                            [real(real64) :: -1, -1], options=on_backend, cells=3, faces=2)
    call check_solves(t_b, solution, 'symmetric faces, with ghost cells and boundary faces')
    call solver%update_faces(diagonal, [real(real64) :: -2, -2])
    call check_solves(t_b, solution/2, 'an update of symmetric faces')

    call solver%setup_faces(owner, [2, 4], diagonal, upper, lower, on_backend, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_index, 'column 4', 'a neighbour out of range')
    call solver%setup_faces(owner, neighbour, diagonal, upper, on_backend, stat=stat)
    call check(stat == krill_error_type, 'options in the place of lower are refused')
    call solver%destroy()
    call solver%update_faces(diagonal, upper, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_state, 'not set up', 'an update before set-up')
  end subroutine test_faces

  subroutine test_hermitian_faces()
    complex(real64), parameter :: i = (0, 1)
    complex(real64) :: x(2)

    x = 0
    call solver%setup_faces([1], [2], [2 + 0*i, 2 + 0*i], [i], options=on_backend)
    call solver%solve([2 + 2*i, 4 - i], x)
    call check(all(abs(x - [1, 2]) < 1e-7_real64), 'the absent lower is the conjugate of upper')
  end subroutine test_hermitian_faces

  subroutine test_assumed_size(counts, columns, table, owner, neighbour, diagonal, upper, lower)
    integer, intent(in) :: counts(*), columns(4, *), owner(*), neighbour(*)
    real(real64), intent(in) :: table(4, *), diagonal(*), upper(*), lower(*)

    call solver%setup_padded(counts, columns, table, on_backend, n=3)
    call check_solves(u_b, solution, 'assumed-size padded rows')
    call solver%setup_padded(counts, columns, table, on_backend, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'needs n', 'assumed-size counts without n')
    call solver%setup_padded(counts, columns, table, on_backend, stat, errmsg, 4, 'column')
    call check_refusal(stat, errmsg, krill_error_size, '1:width', 'an unknown width')
    call solver%setup_faces(owner, neighbour, diagonal, upper, lower, on_backend, cells=3, faces=2)
    call solver%update_faces(diagonal, upper, lower)
    call check_solves(u_b, solution, 'assumed-size faces')
    call solver%setup_faces(owner, neighbour, diagonal, upper, lower, on_backend, stat, errmsg, 3)
    call check_refusal(stat, errmsg, krill_error_size, 'needs faces', 'faces that have no count')
    call solver%setup_bsr(counts, owner, upper, 2, on_backend, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'needs block_rows', 'uncounted blocks')
  end subroutine test_assumed_size
end program storage
