! Text between Fortran and C. No result has deferred length: gfortran keeps such a length in static
! memory, which threads would share.
module krill_text
  use, intrinsic :: iso_c_binding, only: c_char, c_f_pointer, c_int64_t, c_null_char, c_ptr
  use krill_bindings, only: c_version, message_size, name_size
  implicit none
  private
  public :: decimal, text_at, from_c, to_c, krill_version

contains

  pure function decimal(number) result(text)
    integer(c_int64_t), intent(in) :: number
    character(len=20) :: text

    write (text, '(i0)') number
  end function decimal

  ! Reads no further than the closing zero byte.
  pure function from_c(letters) result(text)
    character(kind=c_char), intent(in) :: letters(:)
    character(len=size(letters)) :: text
    integer :: i

    text = ''
    do i = 1, size(letters)
      if (letters(i) == c_null_char) exit
      text(i:i) = letters(i)
    end do
  end function from_c

  function text_at(address) result(text)
    type(c_ptr), intent(in) :: address
    character(len=message_size) :: text
    character(kind=c_char), pointer :: letters(:)

    call c_f_pointer(address, letters, [message_size])
    text = from_c(letters)
  end function text_at

  ! "major.minor.patch" of the C library in use, padded with blanks.
  character(len=name_size) function krill_version()
    character(len=message_size) :: text

    text = text_at(c_version())
    krill_version = text(:name_size)
  end function krill_version

  ! Absent text is empty.
  pure subroutine to_c(text, c_text)
    character(len=*), intent(in), optional :: text
    character(len=:, kind=c_char), allocatable, intent(out) :: c_text

    if (present(text)) then
      c_text = trim(text)//c_null_char
    else
      c_text = c_null_char
    end if
  end subroutine to_c
end module krill_text
