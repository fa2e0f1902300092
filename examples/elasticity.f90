! Linear elasticity in 3D: a steel cantilever, clamped at one end and loaded at the other, in
! trilinear hexahedra. Each element's matrix goes to Krill as it is, and Krill adds them up. From
! the nodes' coordinates, multigrid learns the rigid-body motions that its coarse levels must keep.
program elasticity
  use, intrinsic :: iso_fortran_env, only: real64
  use krill
  implicit none
  integer, parameter :: across = 6, along = 8*across ! elements
  integer, parameter :: nodes = along*(across + 1)**2 ! but for the clamped ones
  real(real64), parameter :: side = 0.1_real64, h = side/across, length = along*h ! m
  real(real64), parameter :: young = 210e9_real64, poisson = 0.3_real64 ! Pa
  real(real64), parameter :: shear = young/(2 + 2*poisson), lame = 2*shear*poisson/(1 - 2*poisson)
  real(real64), parameter :: load = 1000 ! N, downwards
  ! From an element's first corner to each of the eight.
  integer, parameter :: corner(3, 8) = reshape([0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, &
                                                0, 0, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1], [3, 8])
  type(krill_solver) :: solver
  type(krill_report) :: report
  integer, allocatable :: rows(:), cols(:)
  real(real64), allocatable :: values(:), xyz(:, :), force(:, :), u(:, :)
  real(real64) :: deflection, theory
  integer :: entries

  allocate (xyz(3, nodes), force(3, nodes), u(3, nodes))
  call make_mesh()
  call assemble()

  call solver%set_coordinates(xyz) ! before the set-up, so that the levels are built only once
  call solver%setup_coo(3*nodes, rows, cols, values, 'method=cg precond=amg block=3', nnz=entries)
  u = 0
  call solver%solve(force, u, report)
  if (.not. report%converged) error stop trim(report%message)
  call solver%destroy()

  ! Timoshenko's beam bends and shears. The clamp and the coarse mesh stiffen this one a little.
  deflection = sum(force*u)/load
  theory = load*length**3/(3*young*side**4/12) + load*length/(shear*side**2*5/6)
  print '(i0, 3a, i0, a)', 3*nodes, ' unknowns, solved on the ', trim(report%backend), ' in ', &
    report%iterations, ' iterations'
  print '(a, f6.2, a, f6.2)', 'the tip sinks by ', 1e6*deflection, &
    ' micrometres; beam theory gives ', 1e6*theory
  if (.not. abs(deflection/theory - 1) <= 0.04_real64) error stop 'the deflection is wrong'
  deallocate (rows, cols, values, xyz, force, u)

contains

  ! The number of the node at a grid point, which is below 1 on the clamped end.
  pure integer function node_at(point)
    integer, intent(in) :: point(3)

    node_at = 1 + point(2) + (across + 1)*(point(3) + (across + 1)*(point(1) - 1))
  end function node_at

  ! The load is spread evenly over the free end.
  subroutine make_mesh()
    integer :: i, j, k, node

    force = 0
    do k = 0, across
      do j = 0, across
        do i = 1, along
          xyz(:, node_at([i, j, k])) = h*[i, j, k]
        end do
        node = node_at([along, j, k])
        force(3, node) = -load/across**2/2**count([j, k] == 0 .or. [j, k] == across)
      end do
    end do
  end subroutine make_mesh

  ! The gradients of the eight shape functions, at a point of the element in units of h.
  pure function gradients(point) result(slopes)
    real(real64), intent(in) :: point(3)
    real(real64) :: slopes(3, 8), hats(3)
    integer :: p, axis

    do p = 1, 8
      hats = merge(point, 1 - point, corner(:, p) == 1)
      do axis = 1, 3
        slopes(axis, p) = (2*corner(axis, p) - 1)*product(hats, mask=[1, 2, 3] /= axis)/h
      end do
    end do
  end function gradients

  ! The force along a at corner p for a displacement along b at corner q, by 2 x 2 x 2 Gauss points.
  pure function element_matrix() result(k)
    real(real64) :: k(3, 8, 3, 8), g(3, 8)
    integer :: gauss, a, p, b, q

    k = 0
    do gauss = 1, 8
      g = gradients(0.5_real64 + (corner(:, gauss) - 0.5_real64)/sqrt(3.0_real64))
      do concurrent(q=1:8, b=1:3, p=1:8, a=1:3)
        k(a, p, b, q) = k(a, p, b, q) + lame*g(a, p)*g(b, q) + shear*g(b, p)*g(a, q)
        if (a == b) k(a, p, b, q) = k(a, p, b, q) + shear*dot_product(g(:, p), g(:, q))
      end do
    end do
    k = k*h**3/8
  end function element_matrix

  subroutine assemble()
    integer, parameter :: room = 24**2*along*across**2
    real(real64) :: stiffness(3, 8, 3, 8)
    integer :: i, j, k, p

    allocate (rows(room), cols(room), values(room))
    stiffness = element_matrix()
    entries = 0
    do i = 0, along - 1
      do k = 0, across - 1
        do j = 0, across - 1
          call add_element([(node_at([i, j, k] + corner(:, p)), p=1, 8)], stiffness)
        end do
      end do
    end do
  end subroutine assemble

  ! Clamped nodes do not move, so their rows and columns are left out.
  subroutine add_element(node, k)
    integer, intent(in) :: node(8)
    real(real64), intent(in) :: k(3, 8, 3, 8)
    integer :: p, b, q

    do q = 1, 8
      do p = 1, 8
        if (min(node(p), node(q)) < 1) cycle
        do b = 1, 3
          rows(entries + 1:entries + 3) = 3*(node(p) - 1) + [1, 2, 3]
          cols(entries + 1:entries + 3) = 3*(node(q) - 1) + b
          values(entries + 1:entries + 3) = k(:, p, b, q)
          entries = entries + 3
        end do
      end do
    end do
  end subroutine add_element
end program elasticity
