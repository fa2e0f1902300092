! The body of krill_read_dense for two dimensions, after the declaration of the values.
    character(len=*), intent(in) :: path
    class(*), intent(inout), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(reading) :: file

    call file%open(path)
    if (file%ok()) allocate (values(file%rows(), file%cols()), stat=file%allocation)
    if (file%ok()) call file%copy_dense(values)
    if (allocated(values) .and. .not. file%ok()) deallocate (values)
    call file%finish(path, stat, errmsg)
