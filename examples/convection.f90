! Convection and diffusion of a dye in a closed vortex that speeds up, by finite volumes with upwind
! fluxes. The matrix stays as such codes keep it: a value for each cell and two for each face.
program convection
  use, intrinsic :: iso_fortran_env, only: real64
  use krill
  implicit none
  integer, parameter :: m = 32, cells = m**2, faces = 2*m*(m - 1), steps = 6
  real(real64), parameter :: h = 1.0_real64/m, volume = h**2, dt = 0.05_real64
  real(real64), parameter :: diffusivity = 2e-3_real64, rtol = 1e-10_real64
  type(krill_solver) :: solver
  type(krill_report) :: report
  integer :: owner(faces), neighbour(faces), step
  real(real64) :: vortex(faces), flux(faces) ! volume per time, from owner to neighbour
  real(real64) :: diagonal(cells), upper(faces), lower(faces)
  real(real64) :: dye(cells), old(cells)

  call make_mesh()
  dye = 0
  dye(:cells/4) = 1

  print '(a)', 'step  iterations  residual  dye in the top half'
  do step = 1, steps
    old = dye
    flux = step*dt*vortex
    call assemble()
    if (solver%ready()) then
      call solver%update_faces(diagonal, upper, lower)
    else
      call solver%setup_faces(owner, neighbour, diagonal, upper, lower, 'rtol=1e-10 name=dye')
    end if
    call solver%solve(volume/dt*old, dye, report)
    if (.not. report%converged) error stop trim(report%message)

    print '(i4, i12, es10.1, f21.4)', step, report%iterations, report%residual, &
      sum(dye(cells/2 + 1:))/sum(dye)
    if (.not. imbalance() <= 1.01_real64*rtol) error stop 'the dye does not balance'
    if (any(dye < -1e-8_real64 .or. dye > 1 + 1e-8_real64)) error stop 'the dye is out of bounds'
  end do
  call solver%destroy()

contains

  ! A face's flux is the difference of the stream function between its ends, so none is lost.
  subroutine make_mesh()
    integer :: i, j, cell, face

    face = 0
    do j = 1, m
      do i = 1, m
        cell = i + m*(j - 1)
        if (i < m) call add_face(face, cell, cell + 1, stream(i, j) - stream(i, j - 1))
        if (j < m) call add_face(face, cell, cell + m, stream(i - 1, j) - stream(i, j))
      end do
    end do
  end subroutine make_mesh

  subroutine add_face(face, from, to, flow)
    integer, intent(inout) :: face
    integer, intent(in) :: from, to
    real(real64), intent(in) :: flow

    face = face + 1
    owner(face) = from
    neighbour(face) = to
    vortex(face) = flow
  end subroutine add_face

  pure real(real64) function stream(i, j)
    integer, intent(in) :: i, j

    stream = 50*(i*h)*(1 - i*h)*(j*h)*(1 - j*h)
  end function stream

  subroutine assemble()
    integer :: f

    upper = min(flux, 0.0_real64) - diffusivity
    lower = -max(flux, 0.0_real64) - diffusivity
    diagonal = volume/dt
    do f = 1, faces
      diagonal(owner(f)) = diagonal(owner(f)) - lower(f)
      diagonal(neighbour(f)) = diagonal(neighbour(f)) - upper(f)
    end do
  end subroutine assemble

  ! How far the cells' changes are from what crossed their faces, worked out without the matrix.
  real(real64) function imbalance()
    real(real64) :: excess(cells), crossing
    integer :: f

    excess = volume/dt*(dye - old)
    do f = 1, faces
      associate (here => dye(owner(f)), there => dye(neighbour(f)))
        crossing = flux(f)*merge(here, there, flux(f) > 0) + diffusivity*(here - there)
      end associate
      excess(owner(f)) = excess(owner(f)) + crossing
      excess(neighbour(f)) = excess(neighbour(f)) - crossing
    end do
    imbalance = norm2(excess)/norm2(volume/dt*old)
  end function imbalance
end program convection
