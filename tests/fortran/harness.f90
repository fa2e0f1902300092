! TAP output, the switches of tests/support/tap.h, and the small systems that the tests share. Every
! kind is explicit, for the programs that use it are also built with other default kinds.
module harness
  use, intrinsic :: iso_c_binding, only: c_associated, c_loc
  use, intrinsic :: iso_fortran_env, only: int32, int64, output_unit, real64
  use krill
  implicit none
  private
  public :: check, check_refusal, finish, next_backend, small, near, same_bits, to_csr
  public :: moves_assumed_size

  ! The back end under test, and the option that selects it.
  character(len=3), public, protected :: backend = ''
  character(len=12), public, protected :: on_backend = ''

  ! T = tridiag(-1, 2, -1) and U = tridiag(-2, 4, -1) share a pattern, and their b a solution.
  integer(int32), parameter, public :: ia3(4) = [1, 3, 6, 8], ja3(7) = [1, 2, 1, 2, 3, 2, 3]
  real(real64), parameter, public :: t_values(7) = [2, -1, -1, 2, -1, -1, 2], t_b(3) = [0, 0, 4]
  real(real64), parameter, public :: u_values(7) = [4, -1, -2, 4, -1, -2, 4], u_b(3) = [2, 3, 8]
  real(real64), parameter, public :: solution(3) = [1, 2, 3]
  real(real64), parameter, public :: nan = transfer(int(z'7FF8000000000000', int64), 0.0_real64)

  interface check
    module procedure check_narrow, check_wide
  end interface check

  integer :: tests = 0, failures = 0

contains

  ! One test line. `detail` is shown if it fails.
  subroutine check_narrow(passed, name, detail)
    logical(int32), intent(in) :: passed
    character(len=*), intent(in) :: name
    character(len=*), intent(in), optional :: detail

    tests = tests + 1
    if (.not. passed) then
      failures = failures + 1
      write (output_unit, '(a)', advance='no') 'not '
    end if
    print '(a, i0, 2a)', 'ok ', tests, ' - ', trim(adjustl(backend//' '//name))
    if (.not. passed .and. present(detail)) print '(2a)', '# ', trim(detail)
    flush (output_unit)
  end subroutine check_narrow

  subroutine check_wide(passed, name, detail)
    logical(int64), intent(in) :: passed
    character(len=*), intent(in) :: name
    character(len=*), intent(in), optional :: detail

    call check_narrow(logical(passed, int32), name, detail)
  end subroutine check_wide

  ! Checks the status and some words of the message, then clears both for the next call.
  subroutine check_refusal(stat, errmsg, status, words, name)
    integer(int32), intent(inout) :: stat
    character(len=*), intent(inout) :: errmsg
    integer(int32), intent(in) :: status
    character(len=*), intent(in) :: words, name

    call check(stat == status .and. index(errmsg, words) > 0, name//' is refused', errmsg)
    stat = -1
    errmsg = ''
  end subroutine check_refusal

  subroutine finish()
    print '(a, i0)', '1..', tests
    if (failures > 0) stop 1
  end subroutine finish

  ! Steps through cpu and gpu: do while (next_backend()).
  logical function next_backend() result(found)
    character(len=8) :: only

    call get_environment_variable('KRILL_TEST_BACKEND', only)
    if (all(only /= ['   ', 'cpu', 'gpu'])) then
      print '(a)', 'Bail out! KRILL_TEST_BACKEND must be cpu or gpu'
      stop 1
    end if
    if (backend == '' .and. only /= 'gpu') then
      backend = 'cpu'
    else if (backend /= 'gpu' .and. only /= 'cpu') then
      backend = 'gpu'
      if (.not. gpu_opens()) backend = ''
    else
      backend = ''
    end if
    on_backend = 'backend='//backend
    found = backend /= ''
  end function next_backend

  logical function gpu_opens()
    type(krill_context) :: context
    character(len=200) :: errmsg
    integer :: stat
    logical :: required

    call context%create('backend=gpu', stat, errmsg)
    call context%destroy()
    gpu_opens = stat == krill_success
    required = switched_on('KRILL_TEST_REQUIRE_GPU')
    if (.not. gpu_opens) then
      if (stat == krill_error_no_gpu .and. .not. required) then
        call check(.true., '# SKIP '//errmsg)
      else
        call check(.false., errmsg)
      end if
    end if
  end function gpu_opens

  logical function small()
    small = switched_on('KRILL_TEST_SMALL')
  end function small

  logical function switched_on(name)
    character(len=*), intent(in) :: name
    character(len=2) :: value

    call get_environment_variable(name, value)
    switched_on = value == '1'
  end function switched_on

  ! Whether the compiler gives an assumed-rank dummy the wrong address for a(0:*), as ifx does. Krill
  ! must then refuse every assumed-size array.
  logical function moves_assumed_size() result(moves)
    real(real64), target :: array(2)

    call pass_on(array)
  contains
    subroutine pass_on(unsized)
      real(real64), target :: unsized(0:*)

      call compare(unsized)
    end subroutine pass_on

    subroutine compare(unranked)
      real(real64), target :: unranked(..)

      moves = .not. c_associated(c_loc(unranked), c_loc(array))
    end subroutine compare
  end function moves_assumed_size

  ! Within the default rtol times the condition number of the small systems.
  pure logical function near(x, expected)
    real(real64), intent(in) :: x(:), expected(:)

    near = all(abs(x - expected) <= 1e-7_real64*maxval(abs(expected)))
  end function near

  pure logical function same_bits(x, expected)
    real(real64), intent(in) :: x(:), expected(:)

    same_bits = all(transfer(x, [0_int64]) == transfer(expected, [0_int64]))
  end function same_bits

  subroutine to_csr(dense, ia, ja, a)
    real(real64), intent(in) :: dense(:, :)
    integer(int32), allocatable, intent(out) :: ia(:), ja(:)
    real(real64), allocatable, intent(out) :: a(:)
    integer :: i, n

    n = size(dense, 1)
    ia = [(1 + count(abs(dense(:i, :)) > 0), i=0, n)]
    ja = pack(spread([(i, i=1, n)], 2, n), abs(transpose(dense)) > 0)
    a = pack(transpose(dense), abs(transpose(dense)) > 0)
  end subroutine to_csr
end module harness
