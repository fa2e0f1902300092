! The procedures that the tests give to solvers. Each keeps a record in its context.
module callbacks
  use, intrinsic :: iso_fortran_env, only: int32, int64, real32, real64
  use krill
  implicit none
  private
  public :: ramp_real32, ramp_real64, ramp_complex32, ramp_complex64
  public :: scaled_t, scaled_t_on_device, solve_inside, watch, take_line

  type, public :: record
    integer(int32) :: calls = 0
    integer(int32) :: last_good_call = huge(0_int32) ! later ones set stat
    real(real64) :: scale = 1
    real(real64) :: residuals(0:9) = -1
    character(len=2000) :: text = ''
    type(krill_context) :: memory
    type(krill_solver) :: inner
  end type record

  ! The type's own constructor would need the two handles as well.
  interface record
    module procedure new_record
  end interface record

contains

  type(record) function new_record(last_good_call, scale)
    integer(int32), intent(in), optional :: last_good_call
    real(real64), intent(in), optional :: scale

    if (present(last_good_call)) new_record%last_good_call = last_good_call
    if (present(scale)) new_record%scale = scale
  end function new_record

  integer(int32) function counted(context) result(stat)
    class(*), intent(inout) :: context

    stat = 0
    select type (context)
    type is (record)
      context%calls = context%calls + 1_int32
      if (context%calls > context%last_good_call) stat = 1
    end select
  end function counted

  ! Each multiplies by diag(1, 2, 3), or if it is complex by (1 + i) times that.
  subroutine ramp_real32(x, y, context, stat)
    real(real32), intent(in) :: x(:)
    real(real32), intent(out) :: y(:)
    class(*), intent(inout) :: context
    integer(int32), intent(out) :: stat

    y = x*[real(real32) :: 1, 2, 3]
    stat = counted(context)
  end subroutine ramp_real32

  subroutine ramp_real64(x, y, context, stat)
    real(real64), intent(in) :: x(:)
    real(real64), intent(out) :: y(:)
    class(*), intent(inout) :: context
    integer(int32), intent(out) :: stat

    y = x*[real(real64) :: 1, 2, 3]
    stat = counted(context)
  end subroutine ramp_real64

  subroutine ramp_complex32(x, y, context, stat)
    complex(real32), intent(in) :: x(:)
    complex(real32), intent(out) :: y(:)
    class(*), intent(inout) :: context
    integer(int32), intent(out) :: stat

    y = x*[real(real32) :: 1, 2, 3]*(1.0_real32, 1.0_real32)
    stat = counted(context)
  end subroutine ramp_complex32

  subroutine ramp_complex64(x, y, context, stat)
    complex(real64), intent(in) :: x(:)
    complex(real64), intent(out) :: y(:)
    class(*), intent(inout) :: context
    integer(int32), intent(out) :: stat

    y = x*[real(real64) :: 1, 2, 3]*(1.0_real64, 1.0_real64)
    stat = counted(context)
  end subroutine ramp_complex64

  subroutine scaled_t(x, y, context, stat)
    real(real64), intent(in) :: x(:)
    real(real64), intent(out) :: y(:)
    class(*), intent(inout) :: context
    integer(int32), intent(out) :: stat

    y = 2*x - eoshift(x, 1) - eoshift(x, -1)
    select type (context)
    type is (record)
      y = context%scale*y
    end select
    stat = counted(context)
  end subroutine scaled_t

  ! The same by a device's own means: this one never reads x or writes y.
  subroutine scaled_t_on_device(x, y, context, stat)
    real(real64), intent(in) :: x(:)
    real(real64), intent(out) :: y(:)
    class(*), intent(inout) :: context
    integer(int32), intent(out) :: stat
    real(real64) :: from(size(x)), to(size(x))

    stat = 1
    select type (context)
    type is (record)
      call context%memory%copy(x, from)
      call scaled_t(from, to, context, stat)
      call context%memory%copy(to, y)
      call context%memory%synchronize()
    end select
  end subroutine scaled_t_on_device

  ! The inverse of T, from a second solver.
  subroutine solve_inside(x, y, context, stat)
    real(real64), intent(in) :: x(:)
    real(real64), intent(out) :: y(:)
    class(*), intent(inout) :: context
    integer(int32), intent(out) :: stat

    stat = 1
    select type (context)
    type is (record)
      call context%inner%solve(x, y, stat=stat)
    end select
  end subroutine solve_inside

  subroutine watch(iteration, residual, context, stat)
    integer(int64), intent(in) :: iteration
    real(real64), intent(in) :: residual
    class(*), intent(inout) :: context
    integer(int32), intent(out) :: stat

    select type (context)
    type is (record)
      context%residuals(min(iteration, 9_int64)) = residual
    end select
    stat = counted(context)
  end subroutine watch

  subroutine take_line(line, context)
    character(len=*), intent(in) :: line
    class(*), intent(inout) :: context

    select type (context)
    type is (record)
      context%text = trim(context%text)//'<'//line//'>'
    end select
  end subroutine take_line
end module callbacks
