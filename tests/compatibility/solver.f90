! Every procedure of the solver and of files, with every keyword in its order, on T.
module callbacks
  use, intrinsic :: iso_fortran_env, only: int32, int64, real64
  implicit none
  private
  public :: multiply, halve, watch, take_line, copy_ghost, add_up

contains

  ! Each callback counts its calls in its context.
  subroutine count_call(context, stat)
    class(*), intent(inout) :: context
    integer(int32), intent(out) :: stat

    stat = 1
    select type (context)
    type is (integer)
      context = context + 1
      stat = 0
    end select
  end subroutine count_call

  subroutine multiply(x, y, context, stat)
    real(real64), intent(in) :: x(:)
    real(real64), intent(out) :: y(:)
    class(*), intent(inout) :: context
    integer(int32), intent(out) :: stat

    y = 2*x - eoshift(x, 1) - eoshift(x, -1)
    call count_call(context, stat)
  end subroutine multiply

  subroutine halve(x, y, context, stat)
    real(real64), intent(in) :: x(:)
    real(real64), intent(out) :: y(:)
    class(*), intent(inout) :: context
    integer(int32), intent(out) :: stat

    y = x/2
    call count_call(context, stat)
  end subroutine halve

  subroutine watch(iteration, residual, context, stat)
    integer(int64), intent(in) :: iteration
    real(real64), intent(in) :: residual
    class(*), intent(inout) :: context
    integer(int32), intent(out) :: stat

    call count_call(context, stat)
    if (iteration < 0 .or. residual < 0) stat = 1
  end subroutine watch

  subroutine take_line(line, context)
    character(len=*), intent(in) :: line
    class(*), intent(inout) :: context
    integer(int32) :: stat

    if (line /= '') call count_call(context, stat)
  end subroutine take_line

  subroutine copy_ghost(x, context, stat)
    real(real64), intent(inout) :: x(:)
    class(*), intent(inout) :: context
    integer(int32), intent(out) :: stat

    x(size(x)) = x(1)
    call count_call(context, stat)
  end subroutine copy_ghost

  subroutine add_up(values, context, stat)
    real(real64), intent(inout) :: values(:)
    class(*), intent(inout) :: context
    integer(int32), intent(out) :: stat

    call count_call(context, stat)
    if (size(values) == 0) stat = 1
  end subroutine add_up
end module callbacks

program solver_interface
  use, intrinsic :: iso_c_binding, only: c_null_ptr
  use, intrinsic :: iso_fortran_env, only: real32
  use callbacks
  use expectations
  use krill
  implicit none
  real(real64), parameter :: ones(3) = 1
  type(krill_solver) :: solver
  type(krill_report) :: report
  real(real64) :: x(3)

  call expect('the statuses', all([krill_success, krill_not_converged, krill_error_null, &
    krill_error_size, krill_error_type, krill_error_length, krill_error_option, krill_error_index, &
    krill_error_value, krill_error_state, krill_error_too_large, krill_error_memory, &
    krill_error_no_gpu, krill_error_device, krill_error_file, krill_error_format, &
    krill_error_callback] == [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]))
  call expect('the reasons', all([krill_reason_converged, krill_reason_max_iterations, &
    krill_reason_stagnated, krill_reason_diverged, krill_reason_breakdown, &
    krill_reason_indefinite, krill_reason_non_finite, krill_reason_stopped, &
    krill_reason_error] == [1, 2, 3, 4, 5, 6, 7, 8, 9]))
  call life_cycle()
  call storage_forms()
  call special_vectors()
  call fields()
  call hooks()
  call other_types()
  call files()

contains

  subroutine expect_solution(what)
    character(len=*), intent(in) :: what

    call expect(what)
    x = 0
    call solver%solve(b=b, x=x, report=report, stat=s, errmsg=e, op='T')
    call expect(what, near(x, [1, 2, 3]))
  end subroutine expect_solution

  subroutine life_cycle()
    type(krill_report) :: reports(2)
    real(real64), allocatable :: history(:)
    real(real64) :: y(3), many(3, 2)

    call solver%setup(ia=ia, ja=ja, a=a, options='backend=cpu', stat=s, errmsg=e, n=3, ncols=3)
    call expect('setup', solver%ready())
    call solver%update(values=a, options='method=cg', stat=s, errmsg=e)
    call expect('update')
    call solver%configure(options='precond=jacobi', stat=s, errmsg=e)
    call expect_solution('configure')
    call expect('the verdict', report%converged .and. report%reason == krill_reason_converged &
                .and. report%iterations == 3 .and. report%message /= '')
    call expect('the choices', report%backend == 'cpu' .and. report%method == 'cg' .and. &
                report%precond == 'jacobi')
    call expect('the residuals', near([report%initial_residual, report%residual, &
                                       report%removed], [1, 0, 0]))
    call expect('the absolute residuals', report%initial_absolute_residual > 1 .and. &
                near([report%absolute_residual, report%scaled_residual], [0, 0]))
    call expect('the worst rows', report%largest_residual < 1e-6 .and. report%largest_change > 0 &
                .and. report%largest_residual_row <= 3 .and. report%largest_change_row >= 1)
    call expect('the tests', report%unmet == '' .and. report%at_floor .and. .not. report%unchanged)
    call expect('the times', min(report%setup_seconds, report%solve_seconds, &
                                 report%transfer_seconds) >= 0)
    call expect('the memory', report%peak_bytes > 0)
    call solver%history(residuals=history, stat=s, errmsg=e)
    call expect('history', lbound(history, 1) == 0 .and. ubound(history, 1) == 3)

    call solver%multiply(x=x, y=y, stat=s, errmsg=e)
    call expect('multiply', near(y, [0, 0, 4]))
    call solver%precondition(x=b, y=y, stat=s, errmsg=e)
    call expect('precondition', near(y, [0, 0, 2]))
    many = 0
    call solver%solve_many(b=reshape([b, 2*b], [3, 2]), x=many, report=reports, stat=s, errmsg=e)
    call expect('solve_many', near(many(:, 2), [2, 4, 6]))
    call solver%write(prefix='system', b=b, x=x, stat=s, errmsg=e)
    call expect('write')
    block
      type(krill_strided_array) :: backwards

      backwards = krill_strided(first=y(3), n=3, stride=-8, stat=s, errmsg=e)
      call solver%solve(b, backwards)
      call expect('krill_strided', near(y, [3, 2, 1]))
    end block
    call solver%keep()
    call solver%destroy()

    call krill_solve(ia=ia, ja=ja, a=a, b=b, x=y, report=report, options='', stat=s, errmsg=e)
    call expect('krill_solve', near(y, [1, 2, 3]))
  end subroutine life_cycle

  subroutine storage_forms()
    integer, parameter :: places(3, 3) = reshape([1, 2, 0, 1, 2, 3, 2, 3, 0], [3, 3])
    real(real64), parameter :: table(3, 3) = reshape([2, -1, 0, -1, 2, -1, -1, 2, 0], [3, 3])
    real(real64), parameter :: box(3, 1, 1) = 1

    call solver%setup_coo(n=3, rows=rows, cols=ja, values=a, options='', stat=s, errmsg=e, nnz=7)
    call expect_solution('setup_coo')
    call solver%setup_bsr(ia=ia, ja=ja, a=a, block=1, options='', stat=s, errmsg=e, block_rows=3, &
                          order='row')
    call expect_solution('setup_bsr')
    call solver%setup_padded(counts=[2, 3, 2], cols=places, values=table, options='', stat=s, &
                             errmsg=e, n=3, order='row')
    call expect_solution('setup_padded')

    call solver%setup_faces(owner=[1, 2], neighbour=[2, 3], diagonal=3*ones, upper=-ones, &
                            lower=-ones, options='', stat=s, errmsg=e, cells=3, faces=2)
    call solver%update_faces(diagonal=2*ones, upper=-ones, lower=-ones, options='', stat=s, &
                             errmsg=e)
    call expect_solution('setup_faces and update_faces')

    call solver%setup_split_bsr(block=1, diagonal=3*ones, upper_ia=[1, 2, 3, 3], upper_ja=[2, 3], &
                                upper=-ones, lower_ia=[1, 1, 2, 3], lower_ja=[1, 2], lower=-ones, &
                                options='', stat=s, errmsg=e, block_rows=3, order='row')
    call solver%update_split_bsr(diagonal=2*ones, upper=-ones, lower=-ones, options='', stat=s, &
                                 errmsg=e)
    call expect_solution('setup_split_bsr and update_split_bsr')

    call solver%setup_stencil(centre=3*box, west=box, east=box, south=box, north=box, bottom=box, &
                              top=box, options='', stat=s, errmsg=e, periodic='', &
                              neighbours_on_right=.true.)
    call solver%update_stencil(centre=2*box, west=box, east=box, south=box, north=box, bottom=box, &
                               top=box, options='', stat=s, errmsg=e)
    call expect_solution('setup_stencil and update_stencil')
    call solver%destroy()
  end subroutine storage_forms

  subroutine special_vectors()
    real(real64), parameter :: places(2, 3) = reshape([0, 0, 1, 0, 2, 0], [2, 3])

    call solver%set_coordinates(xyz=places, stat=s, errmsg=e, nodes=3)
    call expect('set_coordinates')
    call solver%set_near_null_space(vectors=ones, count=1, stat=s, errmsg=e, n=3)
    call solver%setup(ia, ja, a, 'precond=amg')
    call expect_solution('set_near_null_space')
    call solver%set_nodes(node=[1, 1, 2], direction=[1, 2, 1], stat=s, errmsg=e, n=3)
    call expect_solution('set_nodes')
    call solver%set_nodes()

    call solver%update(a - [1, 0, 0, 0, 0, 0, 1], 'precond=jacobi')
    call solver%set_null_space(vectors=ones, count=1, stat=s, errmsg=e)
    call solver%solve(ones*[0, 1, 2], x)
    call expect('set_null_space', near(x, [-1, 0, 1]))
    call solver%destroy()
  end subroutine special_vectors

  subroutine fields()
    call solver%set_fields(field=[1, 1, 2], stat=s, errmsg=e, n=3)
    call solver%setup(ia, ja, a, 'split=schur field1_precond=jacobi')
    call expect_solution('set_fields')
    call solver%set_field_sizes(sizes=[2, 1], stat=s, errmsg=e)
    call expect_solution('set_field_sizes')
    call solver%set_schur(ia=[1, 2], ja=[1], a=ones, stat=s, errmsg=e, n=1)
    call expect_solution('set_schur')
    call solver%set_schur()
    call solver%destroy()
  end subroutine fields

  subroutine hooks()
    procedure(krill_real64_map), pointer :: product
    procedure(krill_monitor), pointer :: monitor
    procedure(krill_logger), pointer :: logger
    procedure(krill_real64_exchange), pointer :: exchange
    procedure(krill_global_sum), pointer :: sum
    integer, target, volatile :: calls(6)
    integer :: unit

    product => multiply
    monitor => watch
    logger => take_line
    exchange => copy_ghost
    sum => add_up
    calls = 0
    call solver%set_stream(stream=c_null_ptr, stat=s, errmsg=e)
    call expect('set_stream')
    call solver%set_monitor(monitor=monitor, context=calls(1), stat=s, errmsg=e)
    call solver%set_logger(logger=logger, context=calls(2), stat=s, errmsg=e)
    call solver%set_preconditioner(preconditioner=halve, mold=x, context=calls(3), &
                                   on_device=.false., stat=s, errmsg=e)
    call solver%set_exchange(rank=0, ranks=1, sum=sum, context=calls(4), stat=s, errmsg=e)
    call solver%setup_operator(n=3, product=product, mold=x, context=calls(5), on_device=.false., &
                               options='method=cg log=summary', stat=s, errmsg=e)
    x = 0
    call solver%solve(b, x)
    call expect('the callbacks', near(x, [1, 2, 3]) .and. all(calls([1, 2, 3, 5]) > 0))

    open (newunit=unit, status='scratch')
    call solver%set_log_unit(unit=unit, stat=s, errmsg=e)
    call expect('set_log_unit')
    call solver%set_preconditioner(stat=s, errmsg=e)
    call solver%set_exchange(rank=0, ranks=1, ghosts=1, exchange=exchange, sum=sum, mold=x, &
                             context=calls(6), on_device=.false., stat=s, errmsg=e)
    call solver%setup(ia, ja, a)
    call expect_solution('set_exchange')
    call solver%set_exchange(stat=s, errmsg=e)
    call expect('the exchange', calls(6) > 0)
    call solver%destroy()
    close (unit)
  end subroutine hooks

  ! That these calls compile shows that each type has its interface and its specific.
  subroutine other_types()
    procedure(krill_real32_map), pointer :: map_r32 => null()
    procedure(krill_complex_real32_map), pointer :: map_c32 => null()
    procedure(krill_complex_real64_map), pointer :: map_c64 => null()
    procedure(krill_real32_exchange), pointer :: exchange_r32 => null()
    procedure(krill_complex_real32_exchange), pointer :: exchange_c32 => null()
    procedure(krill_complex_real64_exchange), pointer :: exchange_c64 => null()

    if (.not. associated(map_r32)) return
    call solver%setup_operator(3, map_r32, 0.0_real32)
    call solver%setup_operator(3, map_c32, (0.0_real32, 0.0_real32))
    call solver%setup_operator(3, map_c64, (0.0_real64, 0.0_real64))
    call solver%set_preconditioner(map_r32, 0.0_real32)
    call solver%set_preconditioner(map_c32, (0.0_real32, 0.0_real32))
    call solver%set_preconditioner(map_c64, (0.0_real64, 0.0_real64))
    call solver%set_exchange(0, 1, 1, exchange_r32, add_up, 0.0_real32)
    call solver%set_exchange(0, 1, 1, exchange_c32, add_up, (0.0_real32, 0.0_real32))
    call solver%set_exchange(0, 1, 1, exchange_c64, add_up, (0.0_real64, 0.0_real64))
  end subroutine other_types

  subroutine files()
    integer, allocatable :: starts(:), columns(:)
    real(real64), allocatable :: numbers(:), sides(:, :), guesses(:, :), solutions(:, :)
    integer :: ncols

    call krill_write_csr(path='t.mtx', ia=ia, ja=ja, a=a, stat=s, errmsg=e, n=3, ncols=3)
    call krill_read_csr(path='t.mtx', ia=starts, ja=columns, a=numbers, stat=s, errmsg=e, &
                        ncols=ncols, b=sides, guess=guesses, solution=solutions)
    call expect('krill_read_csr')
    call expect('a matrix file', all(columns == ja) .and. ncols == 3 .and. size(sides) == 0)
    call krill_write_dense(path='b.mtx', values=b, stat=s, errmsg=e)
    call krill_read_dense(path='b.mtx', values=numbers, stat=s, errmsg=e)
    call expect('a vector file', near(numbers, [0, 0, 4]))
    call expect('krill_version', verify(trim(krill_version()), '0123456789.') == 0 .and. &
                index(krill_version(), '.') > 1)
  end subroutine files
end program solver_interface
