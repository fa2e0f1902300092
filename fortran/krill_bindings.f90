! The C interface, as the headers declare it: c_name stands for krill_name.
module krill_bindings
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_int, c_int32_t, c_int64_t, c_ptr
  implicit none
  public
  private :: c_char, c_double, c_int, c_int32_t, c_int64_t, c_ptr

  integer, parameter :: max_rank = 4, name_size = 16, unmet_size = 32, message_size = 512
  integer(c_int64_t), parameter :: unknown_extent = -1
  integer(c_int32_t), parameter :: no_type = -1
  integer(c_int32_t), parameter :: column_major = 0, row_major = 1
  integer(c_int), parameter :: backend_cpu = 1, backend_gpu = 2

  type, bind(c) :: c_array
    type(c_ptr) :: data
    integer(c_int32_t) :: type, rank
    integer(c_int64_t) :: extent(max_rank), stride(max_rank)
  end type c_array

  type, bind(c) :: c_report
    integer(c_int32_t) :: converged, reason
    integer(c_int64_t) :: iterations
    real(c_double) :: initial_residual, residual, setup_seconds, solve_seconds, transfer_seconds
    integer(c_int64_t) :: peak_bytes
    character(kind=c_char) :: backend(name_size), method(name_size), precond(name_size)
    character(kind=c_char) :: message(message_size)
    real(c_double) :: removed
    real(c_double) :: initial_absolute_residual, absolute_residual, scaled_residual
    real(c_double) :: largest_residual, largest_change
    integer(c_int64_t) :: largest_residual_row, largest_change_row
    integer(c_int32_t) :: unchanged, at_floor
    character(kind=c_char) :: unmet(unmet_size)
    integer(c_int64_t) :: reserved(37)
  end type c_report

  interface
    type(c_ptr) function c_message() bind(c, name='krill_message')
      import
    end function c_message

    type(c_ptr) function c_version() bind(c, name='krill_version')
      import
    end function c_version

    integer(c_int) function c_context_create(context, options) bind(c, name='krill_context_create')
      import
      type(c_ptr), intent(out) :: context
      character(kind=c_char), intent(in) :: options(*)
    end function c_context_create

    pure integer(c_int) function c_context_backend(context) bind(c, name='krill_context_backend')
      import
      type(c_ptr), value :: context
    end function c_context_backend

    integer(c_int) function c_context_set_stream(context, stream) &
      bind(c, name='krill_context_set_stream')
      import
      type(c_ptr), value :: context, stream
    end function c_context_set_stream

    integer(c_int) function c_synchronize(context) bind(c, name='krill_synchronize')
      import
      type(c_ptr), value :: context
    end function c_synchronize

    integer(c_int) function c_allocate(context, type, length, array) bind(c, name='krill_allocate')
      import
      type(c_ptr), value :: context
      integer(c_int32_t), value :: type
      integer(c_int64_t), value :: length
      type(c_array), intent(inout) :: array
    end function c_allocate

    integer(c_int) function c_free(context, array) bind(c, name='krill_free')
      import
      type(c_ptr), value :: context
      type(c_array), intent(inout) :: array
    end function c_free

    integer(c_int) function c_copy(context, count, from, to) bind(c, name='krill_copy')
      import
      type(c_ptr), value :: context
      integer(c_int64_t), value :: count
      type(c_array), value :: from, to
    end function c_copy

    integer(c_int) function c_solver_create(solver) bind(c, name='krill_solver_create')
      import
      type(c_ptr), intent(out) :: solver
    end function c_solver_create

    integer(c_int) function c_solver_set_base(solver, base) bind(c, name='krill_solver_set_base')
      import
      type(c_ptr), value :: solver
      integer(c_int32_t), value :: base
    end function c_solver_set_base

    integer(c_int) function c_solver_setup(solver, rows, cols, row_start, columns, values, &
                                           options) bind(c, name='krill_solver_setup')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: rows, cols
      type(c_array), value :: row_start, columns, values
      character(kind=c_char), intent(in) :: options(*)
    end function c_solver_setup

    integer(c_int) function c_solver_setup_coo(solver, n, entries, rows, columns, values, &
                                               options) bind(c, name='krill_solver_setup_coo')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: n, entries
      type(c_array), value :: rows, columns, values
      character(kind=c_char), intent(in) :: options(*)
    end function c_solver_setup_coo

    integer(c_int) function c_solver_update(solver, values, options) &
      bind(c, name='krill_solver_update')
      import
      type(c_ptr), value :: solver
      type(c_array), value :: values
      character(kind=c_char), intent(in) :: options(*)
    end function c_solver_update

    integer(c_int) function c_solver_configure(solver, options) &
      bind(c, name='krill_solver_configure')
      import
      type(c_ptr), value :: solver
      character(kind=c_char), intent(in) :: options(*)
    end function c_solver_configure

    integer(c_int) function c_solver_solve(solver, b, x, report) bind(c, name='krill_solver_solve')
      import
      type(c_ptr), value :: solver
      type(c_array), value :: b, x
      type(c_report), intent(out) :: report
    end function c_solver_solve

    integer(c_int) function c_solver_solve_many(solver, count, b, x, reports) &
      bind(c, name='krill_solver_solve_many')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: count
      type(c_array), value :: b, x
      type(c_report), intent(out), optional :: reports(*)
    end function c_solver_solve_many

    integer(c_int) function c_solver_solve_transposed(solver, operation, b, x, report) &
      bind(c, name='krill_solver_solve_transposed')
      import
      type(c_ptr), value :: solver
      integer(c_int32_t), value :: operation
      type(c_array), value :: b, x
      type(c_report), intent(out) :: report
    end function c_solver_solve_transposed

    integer(c_int) function c_solver_set_null_space(solver, count, vectors) &
      bind(c, name='krill_solver_set_null_space')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: count
      type(c_array), value :: vectors
    end function c_solver_set_null_space

    integer(c_int) function c_solver_history(solver, residuals, count) &
      bind(c, name='krill_solver_history')
      import
      type(c_ptr), value :: solver
      type(c_array), value :: residuals
      integer(c_int64_t), intent(out) :: count
    end function c_solver_history

    integer(c_int) function c_solver_write(solver, prefix, b, x) bind(c, name='krill_solver_write')
      import
      type(c_ptr), value :: solver
      character(kind=c_char), intent(in) :: prefix(*)
      type(c_array), value :: b, x
    end function c_solver_write

    integer(c_int) function c_solve(n, row_start, columns, values, b, x, report, options) &
      bind(c, name='krill_solve')
      import
      integer(c_int64_t), value :: n
      type(c_array), value :: row_start, columns, values, b, x
      type(c_report), intent(out) :: report
      character(kind=c_char), intent(in) :: options(*)
    end function c_solve
  end interface

  abstract interface
    integer(c_int) function c_destructor(object) bind(c)
      import
      type(c_ptr), intent(inout) :: object
    end function c_destructor

    integer(c_int) function c_updater(object, values) bind(c)
      import
      type(c_ptr), value :: object
      type(c_array), value :: values
    end function c_updater
  end interface
  procedure(c_destructor), bind(c, name='krill_context_destroy') :: c_context_destroy
  procedure(c_destructor), bind(c, name='krill_solver_destroy') :: c_solver_destroy
end module krill_bindings
