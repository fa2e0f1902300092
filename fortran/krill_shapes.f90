! The sizes and layouts that a set-up reads from the shapes of its arrays.
module krill_shapes
  use, intrinsic :: iso_c_binding, only: c_int32_t
  use, intrinsic :: iso_fortran_env, only: int64
  use krill_arguments, only: count_elements, to_order
  use krill_bindings, only: c_array, column_major, row_major, unknown_extent
  use krill_constants, only: krill_error_length, krill_error_size
  use krill_outcomes, only: call_outcome
  use krill_text, only: decimal
  implicit none
  private
  public :: count_rows, count_entries,  measure_table, require_shape

contains

  subroutine count_rows(ia, remedy, rows, outcome)
    type(c_array), intent(in) :: ia
    character(len=*), intent(in) :: remedy
    integer(int64), intent(out) :: rows
    type(call_outcome), intent(inout) :: outcome

    call count_elements(ia, 'ia', remedy, rows, outcome)
    if (rows == 0) call outcome%fail(krill_error_length, 'ia has 0 elements but needs at least 1')
    rows = rows - 1
  end subroutine count_rows

  subroutine count_entries(rows, cols, values, entries, outcome)
    type(c_array), intent(in) :: rows, cols, values
    integer(int64), intent(out) :: entries
    type(call_outcome), intent(inout) :: outcome
    character(len=*), parameter :: remedy = 'setup_coo needs nnz'
    integer(int64) :: cols_size, values_size

    call count_elements(rows, 'rows', remedy, entries, outcome)
    call count_elements(cols, 'cols', remedy, cols_size, outcome)
    call count_elements(values, 'values', remedy, values_size, outcome)
    if (cols_size == entries .and. values_size == entries) return
    call outcome%fail(krill_error_length, 'rows, cols and values have '//trim(decimal(entries))// &
                      ', '//trim(decimal(cols_size))//' and '//trim(decimal(values_size))// &
                      ' elements, so '//remedy)
  end subroutine count_entries

  ! Which way round a table of padded rows is, and how many places each row has.
  pure subroutine measure_table(table, rows, order, layout, width, outcome)
    type(c_array), intent(in) :: table
    integer(int64), intent(in) :: rows
    character(len=*), intent(in), optional :: order
    integer(c_int32_t), intent(out) :: layout
    integer(int64), intent(out) :: width
    type(call_outcome), intent(inout) :: outcome
    logical :: fits(column_major:row_major)

    layout = row_major
    width = 0
    if (table%rank /= 2) call outcome%fail(krill_error_length, 'cols must have rank 2')
    if (.not. outcome%ok()) return
    fits = [table%extent(1) == rows, any(table%extent(2) == [rows, unknown_extent])]
    if (present(order)) then
      call to_order(order, layout, outcome)
    else if (all(fits) .and. rows > 1) then
      call outcome%fail(krill_error_size, 'cols may be either way round, so setup_padded'// &
                        " needs order: 'row' for (width, n), or 'column' for (n, width)")
    else if (.not. fits(row_major)) then
      layout = column_major
    end if
    width = table%extent(merge(1, 2, layout == row_major))
    if (.not. fits(layout)) then
      call outcome%fail(krill_error_length, 'cols has shape '//trim(shape_of(table))// &
                        ', which does not fit '//trim(decimal(rows))//' rows')
    else if (width == unknown_extent) then
      call outcome%fail(krill_error_size, 'cols is an assumed-size array, so setup_padded'// &
                        ' needs the section cols(:, 1:width)')
    end if
  end subroutine measure_table

  ! Sizes alone would let a transposed array pass. One of rank 1 is a plain list, which C measures.
  pure subroutine require_shape(array, name, model, model_name, outcome)
    type(c_array), intent(in) :: array, model
    character(len=*), intent(in) :: name, model_name
    type(call_outcome), intent(inout) :: outcome

    if (.not. outcome%ok() .or. min(array%rank, model%rank) < 2) return
    if (array%rank == model%rank) then
      associate (own => array%extent(:array%rank), wanted => model%extent(:array%rank))
        if (all(own == wanted .or. min(own, wanted) == unknown_extent)) return
      end associate
    end if
    call outcome%fail(krill_error_length, name//' has shape '//trim(shape_of(array))//' but '// &
                      model_name//' has '//trim(shape_of(model)))
  end subroutine require_shape

  pure function shape_of(array) result(text)
    type(c_array), intent(in) :: array
    character(len=100) :: text
    integer :: d

    text = ''
    do d = 1, array%rank
      if (array%extent(d) == unknown_extent) then
        text = trim(text)//', *'
      else
        text = trim(text)//', '//decimal(array%extent(d))
      end if
    end do
    text = '('//trim(text(3:))//')'
  end function shape_of
end module krill_shapes
