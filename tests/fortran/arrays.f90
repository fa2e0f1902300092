! Arrays as programs make them. Each is read back through Krill, and most are written too.
module array_makers
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none

  type :: cell
    real(real64) :: volume = -1, v = 0, source = -3
  end type cell

  type :: holder
    real(real64), allocatable :: owned(:)
    real(real64), pointer :: shared(:) => null()
  end type holder

  real(real64), parameter :: six(6) = [1, 2, 3, 4, 5, 6], table(2, 3) = reshape(six, [2, 3])

contains

  ! Leaves a number in the stack for the next procedure's undefined descriptor fields.
  recursive subroutine litter(word)
    integer(int64), intent(in) :: word
    integer(int64), volatile :: words(4000)

    words = word
  end subroutine litter

  function allocatable_result(from) result(made)
    real(real64), intent(in) :: from(:)
    real(real64), allocatable :: made(:)

    made = pack(from, from > 2)
  end function allocatable_result

  function automatic_result(from) result(made)
    real(real64), intent(in) :: from(:)
    real(real64) :: made(size(from))

    made = -from
  end function automatic_result

  function pointer_result(from) result(part)
    real(real64), intent(in), target :: from(:)
    real(real64), pointer :: part(:)

    part => from(::2)
  end function pointer_result

  function v_of(cells) result(v)
    type(cell), intent(in), target :: cells(:)
    real(real64), pointer :: v(:)

    v => cells%v
  end function v_of

  subroutine assign_to(from, made)
    real(real64), intent(in) :: from(:)
    real(real64), allocatable, intent(out) :: made(:)

    made = cshift(from, 1)
  end subroutine assign_to
end module array_makers

program arrays
  use, intrinsic :: iso_fortran_env, only: int32, int64, real32, real64
  use array_makers
  use harness
  use krill
  implicit none
  integer(int64), parameter :: leftovers(6) = [0, 16, 24, -8, 1000, 2**23]
  type(krill_context) :: memory
  real(real64) :: got(6), source(6) = six, grid(2, 3) = table
  integer(int32) :: stat
  character(len=200) :: errmsg
  character(len=40) :: after = ''
  integer :: round

  call memory%create('backend=cpu')
  do round = 1, size(leftovers)
    write (after, '(a, i0)') ', on a stack full of ', leftovers(round)
    call litter(leftovers(round))
    call test_assigned()
    call litter(leftovers(round))
    call test_assigned_parts()
    call litter(leftovers(round))
    call test_assigned_system()
    call litter(leftovers(round))
    call test_dummies()
    call litter(leftovers(round))
    call test_expressions()
    call litter(leftovers(round))
    call test_pointers()
    call litter(leftovers(round))
    call test_components()
  end do
  after = ''
  call test_component_pointers()
  call test_pointer_results()
  call test_described_component()
  call test_given_strides()
  call memory%destroy()
  call finish()

contains

  ! Follows a copy into `got`.
  subroutine expect(values, name)
    integer, intent(in) :: values(:)
    character(len=*), intent(in) :: name

    call check(same_bits(got(:size(values)), real(values, real64)), name//after)
    got = nan
  end subroutine expect

  recursive subroutine test_assigned()
    real(real64), allocatable :: a(:), b(:), c(:), d(:), e(:), f(:), g(:), h(:), p(:), q(:)
    real(real64), allocatable :: r(:, :), s(:, :), t(:, :), u(:, :)
    integer(int32), allocatable :: low(:), high(:), found(:), counts(:)
    integer(int32) :: indices(3)

    a = pack(source, source > 2)
    call memory%copy(a, got)
    call expect([3, 4, 5, 6], 'pack')
    b = unpack(source, source > 3, -source)
    call memory%copy(b, got)
    call expect([-1, -2, -3, 1, 2, 3], 'unpack')
    c = cshift(source, 2)
    call memory%copy(c, got)
    call expect([3, 4, 5, 6, 1, 2], 'cshift')
    d = eoshift(source, 2)
    call memory%copy(d, got)
    call expect([3, 4, 5, 6, 0, 0], 'eoshift')
    e = matmul(source(:2), grid)
    call memory%copy(e, got)
    call expect([5, 11, 17], 'matmul')
    f = sum(grid, 1)
    call memory%copy(f, got)
    call expect([3, 7, 11], 'sum')
    g = product(grid, 1)
    call memory%copy(g, got)
    call expect([2, 12, 30], 'product')
    h = maxval(grid, 1)
    call memory%copy(h, got)
    call expect([2, 4, 6], 'maxval')
    p = minval(grid, 2)
    call memory%copy(p, got)
    call expect([1, 2], 'minval')
    q = transfer(grid, source)
    call memory%copy(q, got)
    call expect([1, 2, 3, 4, 5, 6], 'transfer')
    r = reshape(source, [3, 2], order=[2, 1])
    call memory%copy(r, got)
    call expect([1, 3, 5, 2, 4, 6], 'reshape')
    s = spread(source(:3), 1, 2)
    call memory%copy(s, got)
    call expect([1, 1, 2, 2, 3, 3], 'spread')
    t = transpose(grid)
    call memory%copy(t, got)
    call expect([1, 3, 5, 2, 4, 6], 'transpose')
    u = matmul(grid, t)
    call memory%copy(u, got)
    call expect([35, 44, 44, 56], 'matmul of two matrices')

    low = minloc(abs(grid - 4), 1)
    call memory%copy(low, indices)
    call check(all(indices == [2, 2, 1]), 'minloc'//after)
    high = maxloc(abs(grid - 4), 1)
    call memory%copy(high, indices)
    call check(all(indices == [1, 1, 2]), 'maxloc'//after)
    found = findloc(grid > 3, .true., 1)
    call memory%copy(found, indices)
    call check(all(indices == [0, 2, 1]), 'findloc'//after)
    counts = count(grid > 3, 1)
    call memory%copy(counts, indices)
    call check(all(indices == [0, 1, 2]), 'count'//after)
  end subroutine test_assigned

  recursive subroutine test_assigned_parts()
    real(real64), allocatable :: a(:), moved(:), r(:, :), from_callee(:), from_function(:)
    complex(real32), allocatable :: z(:)
    complex(real32) :: z_got(6)
    type(holder) :: held

    a = cshift(source, 1)
    call memory%copy(a(::2), got)
    call expect([2, 4, 6], 'every other element of an assigned array')
    call memory%copy(a(6:2:-1), got)
    call expect([1, 6, 5, 4, 3], 'an assigned array backwards')
    r = reshape(source, [2, 3])
    call memory%copy(r(2, :), got)
    call expect([2, 4, 6], 'a row of an assigned array')
    call memory%copy(r(:, 3), got)
    call expect([5, 6], 'a column of an assigned array')
    call memory%copy(transpose(r), got)
    call expect([1, 3, 5, 2, 4, 6], 'the transpose of an assigned array')
    associate (whole => a, part => a(2::2))
      call memory%copy(whole, got)
      call expect([2, 3, 4, 5, 6, 1], 'an associate name of an assigned array')
      call memory%copy(-source, part, n=3)
    end associate
    got = a
    call expect([2, -1, 4, -2, 6, -3], 'writing to an associate name of a section')
    call move_alloc(a, moved)
    call memory%copy(moved, got)
    call expect([2, -1, 4, -2, 6, -3], 'an assigned array that has moved')
    call assign_to(source, from_callee)
    call memory%copy(from_callee, got)
    call expect([2, 3, 4, 5, 6, 1], 'an array that a subroutine assigned')
    from_function = allocatable_result(source)
    call memory%copy(from_function, got)
    call expect([3, 4, 5, 6], 'an array assigned from a function')
    call memory%copy(allocatable_result(source), got)
    call expect([3, 4, 5, 6], 'an allocatable result')
    held%owned = pack(source, source < 4)
    call memory%copy(held%owned, got)
    call expect([1, 2, 3], 'an assigned component')
    z = cshift(cmplx(source, -source, real32), 1)
    call memory%copy(z, z_got)
    call check(all(abs(z_got - z) <= 0), 'an assigned complex array'//after)
  end subroutine test_assigned_parts

  recursive subroutine test_assigned_system()
    real(real64) :: dense(3, 3)
    real(real64), allocatable :: a(:), b(:), x(:)
    integer(int32), allocatable :: ja(:)

    dense = reshape([2, -1, 0, -1, 2, -1, 0, -1, 2], [3, 3])
    ja = pack(spread([1, 2, 3], 2, 3), abs(dense) > 0)
    a = pack(dense, abs(dense) > 0)
    b = matmul(dense, solution)
    x = eoshift(b, 3)
    call krill_solve(ia3, ja, a, b, x, options='backend=cpu')
    call check(near(x, solution), 'a system of assigned arrays'//after)
  end subroutine test_assigned_system

  recursive subroutine test_dummies()
    real(real64), allocatable :: a(:)
    real(real64), target :: wide(12)
    real(real64), pointer :: p(:)

    a = cshift(source, 0)
    call pass_on(a, a, a, a, a, a, a, 'an assigned array')
    call pass_on_allocatable(a)
    wide = nan
    wide(12:2:-2) = six
    p => wide(12:2:-2)
    call pass_on(p, p, p, p, p, p, p, 'a section')
    call pass_on_pointer(p)
  end subroutine test_dummies

  subroutine pass_on(explicit, unsized, shaped, packed, unranked, untyped, omissible, what)
    real(real64), intent(in) :: explicit(2, 3), unsized(*), shaped(-1:), unranked(..)
    real(real64), intent(in), contiguous :: packed(:)
    class(*), intent(in) :: untyped(:)
    real(real64), intent(in), optional :: omissible(:)
    character(len=*), intent(in) :: what
    integer, parameter :: values(6) = [1, 2, 3, 4, 5, 6]

    call memory%copy(explicit, got)
    call expect(values, what//' through an explicit-shape dummy')
    if (moves_assumed_size()) then
      call memory%copy(unsized(:6), got)
    else
      call memory%copy(unsized, got, n=6)
    end if
    call expect(values, what//' through an assumed-size dummy')
    call memory%copy(shaped, got)
    call expect(values, what//' through an assumed-shape dummy')
    call memory%copy(packed, got)
    call expect(values, what//' through a contiguous dummy')
    call memory%copy(unranked, got)
    call expect(values, what//' through an assumed-rank dummy')
    select type (untyped)
    type is (real(real64))
      call memory%copy(untyped, got)
    end select
    call expect(values, what//' through a class(*) dummy')
    call memory%copy(omissible, got)
    call expect(values, what//' through an optional dummy')
  end subroutine pass_on

  subroutine pass_on_allocatable(a)
    real(real64), allocatable, intent(in) :: a(:)

    call memory%copy(a, got)
    call expect([1, 2, 3, 4, 5, 6], 'an allocatable dummy')
  end subroutine pass_on_allocatable

  subroutine pass_on_pointer(p)
    real(real64), pointer, intent(in) :: p(:)

    call memory%copy(p, got)
    call expect([1, 2, 3, 4, 5, 6], 'a pointer dummy')
  end subroutine pass_on_pointer

  recursive subroutine test_expressions()
    call memory%copy(table, got)
    call expect([1, 2, 3, 4, 5, 6], 'a named constant')
    call memory%copy(2*source(:3) + 1, got)
    call expect([3, 5, 7], 'an expression')
    call memory%copy(pack(source, source > 4), got)
    call expect([5, 6], 'the result of an intrinsic')
    call memory%copy(source([5, 1, 3]), got)
    call expect([5, 1, 3], 'a vector subscript')
    call memory%copy(automatic_result(source(:2)), got)
    call expect([-1, -2], 'an automatic result')
    associate (doubled => 2*source)
      call memory%copy(doubled, got)
    end associate
    call expect([2, 4, 6, 8, 10, 12], 'an associate name of an expression')
  end subroutine test_expressions

  recursive subroutine test_pointers()
    real(real64), allocatable, target :: a(:)
    real(real64), pointer :: p(:), remapped(:, :)
    type(holder) :: held

    allocate (a(6))
    a = cshift(source, 0)
    p => a
    call memory%copy(p, got)
    call expect([1, 2, 3, 4, 5, 6], 'a pointer')
    remapped(0:2, 0:1) => a
    call memory%copy(remapped(1:, :), got)
    call expect([2, 3, 5, 6], 'a section of a pointer of another rank')
    call memory%copy(pointer_result(a), got)
    call expect([1, 3, 5], 'a pointer result')
    held%shared => a(6:1:-2)
    call memory%copy(-source, held%shared, n=3)
    got = a
    call expect([1, -3, 3, -2, 5, -1], 'writing to a pointer component')
  end subroutine test_pointers

  recursive subroutine test_components()
    type(cell), target :: cells(3)
    real(real64), pointer :: p(:)

    call memory%copy(source(:3), cells%v)
    got = [cells%v, cells%source]
    call expect([1, 2, 3, -3, -3, -3], 'writing to a component')
    call memory%copy(cells(3:1:-2)%v, got)
    call expect([3, 1], 'a component of a section')
    p => cells%v
    call memory%copy(p, got)
    call expect([1, 2, 3], 'a pointer to a component, in the scope that assigned it')
    associate (v => cells%v)
      call memory%copy(v, got)
    end associate
    call expect([1, 2, 3], 'an associate name of a component')
    call pass_on_cells(cells)
  end subroutine test_components

  subroutine pass_on_cells(cells)
    type(cell), intent(in) :: cells(:)

    call memory%copy(cells%v, got)
    call expect([1, 2, 3], 'a component of a dummy')
  end subroutine pass_on_cells

  subroutine test_component_pointers()
    type(cell), target, save :: static(3)
    type(cell), allocatable, target :: few(:), many(:)

    allocate (few(5), many(50000))
    call read_or_refuse(static, 'static cells')
    call read_or_refuse(few, 'a few allocated cells')
    call read_or_refuse(many, 'many allocated cells')
    call read_or_refuse(few(2:4), 'some of a few allocated cells')
    call read_or_refuse(few(5:1:-2), 'allocated cells backwards')
    call read_or_refuse(many(:3), 'the first of many allocated cells')
    call read_or_refuse(many(20000:30000), 'the middle of many allocated cells')
    call on_stack()
    call test_other_records()
  end subroutine test_component_pointers

  recursive subroutine on_stack()
    type(cell), target :: cells(3)

    call read_or_refuse(cells, 'cells on the stack')
  end subroutine on_stack

  subroutine read_or_refuse(cells, what)
    type(cell), intent(inout), target :: cells(:)
    character(len=*), intent(in) :: what
    real(real64), pointer :: v(:)

    cells(:3)%v = six(:3)
    v => v_of(cells)
    call expect_or_refuse(v, what)
  end subroutine read_or_refuse

  ! The component comes first, so the pointer starts where its block of memory does.
  subroutine test_other_records()
    type :: pair
      real(real64) :: v, other
    end type pair
    type :: domain
      real(real64) :: v, field(2**20)
    end type domain
    type(pair), allocatable, target :: pairs(:)
    type(domain), allocatable, target :: domains(:)
    type(holder) :: held

    allocate (pairs(6), domains(3))
    pairs%v = six
    pairs%other = -1
    domains%v = six(:3)
    held%shared => pairs%v
    call expect_or_refuse(held%shared, 'pairs')
    held%shared => pairs(:3)%v
    call expect_or_refuse(held%shared, 'half of the pairs')
    held%shared => domains%v
    call expect_or_refuse(held%shared, 'very long records')
  end subroutine test_other_records

  subroutine expect_or_refuse(v, what)
    real(real64), pointer, intent(in) :: v(:)
    character(len=*), intent(in) :: what

    errmsg = ''
    call memory%copy(v, got, 3, stat, errmsg)
    call check(merge(same_bits(got(:3), six(:3)), stat == krill_error_type, stat == 0), &
               'a pointer to a component of '//what//' is read right or refused', errmsg)
    got = nan
  end subroutine expect_or_refuse

  subroutine test_pointer_results()
    real(real64), target :: x(6), a(14)
    integer(int32), target :: ia(4), ja(7)
    type(krill_matrix) :: matrix

    x = 0
    call memory%copy(solution, pointer_result(x), stat=stat, errmsg=errmsg)
    call check_written(x(::2), solution, 'a pointer result as the output of a copy')
    x = 0
    call krill_solve(ia3, ja3, t_values, t_b, pointer_result(x), options='backend=cpu', stat=stat, &
                     errmsg=errmsg)
    call check_written(x(::2), solution, 'a pointer result as a solution')
    x(::2) = solution
    call krill_scale(memory, 2, pointer_result(x), stat=stat, errmsg=errmsg)
    call check_written(x(::2), 2*solution, 'a pointer result as a vector to scale')
    ia = ia3
    ja = ja3
    a = 0
    matrix = krill_csr(3, 3, ia, ja, pointer_result(a))
    a(::2) = t_values
    call krill_mv(memory, 1, matrix, solution, 0, x(:3), stat=stat, errmsg=errmsg)
    call check_written(x(:3), t_b, 'a pointer result as the values of a matrix')
  end subroutine test_pointer_results

  subroutine test_described_component()
    type(cell), target :: cells(3)
    integer(int32), target :: ia(0:3) = [1, 2, 3, 4], ja(3) = [1, 2, 3]
    real(real64), target :: a(3)
    type(krill_matrix) :: matrix

    matrix = krill_csr(3, 3, ia(:), ja, cells%v)
    cells%v = six(:3)
    call krill_diagonal(memory, matrix, got, stat=stat, errmsg=errmsg)
    call check_written(got(:3), six(:3), 'a component as the values of a matrix')
    matrix = krill_csr(3, 3, ia(:), ja, a)
    a = six(4:)
    call krill_diagonal(memory, matrix, cells%v)
    got(:3) = cells%v
    call expect([4, 5, 6], 'a component as the output of a kernel')
  end subroutine test_described_component

  subroutine check_written(x, expected, what)
    real(real64), intent(in) :: x(:), expected(:)
    character(len=*), intent(in) :: what

    call check(merge(near(x, expected), index(errmsg, 'temporary') > 0, stat == 0), &
               what//' is used in place or refused', errmsg)
    errmsg = ''
  end subroutine check_written

  subroutine test_given_strides()
    type(cell), target :: cells(3)
    type(krill_strided_array) :: v, unset
    integer(int32), target :: ia(4) = [1, 2, 3, 4], ja(3) = [1, 2, 3]
    type(krill_matrix) :: matrix
    integer, parameter :: bytes = storage_size(cells)/8

    matrix = krill_csr(3, 3, ia, ja, krill_strided(cells(1)%v, 3, bytes))
    cells%v = six(4:)
    call krill_diagonal(memory, matrix, got)
    call expect([4, 5, 6], 'a matrix whose values have a stride that is given')
    v = krill_strided(cells(3)%v, 3, -bytes)
    call memory%copy(source(:3), v)
    got = [cells%v, cells%volume]
    call expect([3, 2, 1, -1, -1, -1], 'writing with a stride that is given')
    call memory%copy(krill_strided(cells(1)%v, 2, 2*bytes), got)
    call expect([3, 1], 'reading with a stride that is given')
    call memory%copy(source, v, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_length, '3 elements', 'a short strided array')
    call memory%copy(unset, got, stat=stat, errmsg=errmsg)
    call check_refusal(stat, errmsg, krill_error_type, 'not yet given', 'an unset strided array')
    v = krill_strided(cells(1)%v, 3, 3, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'counts bytes', 'a stride in elements')
    v = krill_strided(cells(1)%v, -1, bytes, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_size, 'negative', 'a negative count')
    v = krill_strided(source, 3, bytes, stat, errmsg)
    call check_refusal(stat, errmsg, krill_error_length, 'one element', 'an array as the first')
  end subroutine test_given_strides
end program arrays
