! The body of krill_read_csr, after the declarations that give the arrays their kinds.
    character(len=*), intent(in) :: path
    class(*), intent(inout), optional :: stat, ncols
    character(len=*), intent(inout), optional :: errmsg
    optional :: b, guess, solution
    type(reading) :: file

    call file%open(path)
    if (present(ncols)) call check_count(ncols, 'ncols', file%outcome)
    if (file%ok()) allocate (ia(file%rows() + 1), ja(file%entries()), a(file%entries()), &
                             stat=file%allocation)
    if (file%ok()) call file%copy_csr(ia, ja, a)
    if (present(b)) then
      if (file%ok()) allocate (b(file%rows(), file%cols(rhs_part)), stat=file%allocation)
      if (file%ok()) call file%copy_dense(b, rhs_part)
    end if
    if (present(guess)) then
      if (file%ok()) allocate (guess(file%cols(), file%cols(guess_part)), stat=file%allocation)
      if (file%ok()) call file%copy_dense(guess, guess_part)
    end if
    if (present(solution)) then
      if (file%ok()) allocate (solution(file%cols(), file%cols(solution_part)), &
                               stat=file%allocation)
      if (file%ok()) call file%copy_dense(solution, solution_part)
    end if
    if (file%ok() .and. present(ncols)) call set_count(ncols, 'ncols', file%cols(), file%outcome)
    if (.not. file%ok()) then
      if (allocated(ia)) deallocate (ia)
      if (allocated(ja)) deallocate (ja)
      if (allocated(a)) deallocate (a)
      if (present(b)) then
        if (allocated(b)) deallocate (b)
      end if
      if (present(guess)) then
        if (allocated(guess)) deallocate (guess)
      end if
      if (present(solution)) then
        if (allocated(solution)) deallocate (solution)
      end if
    end if
    call file%finish(path, stat, errmsg)
