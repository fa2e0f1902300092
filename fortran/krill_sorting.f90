module krill_sorting
  implicit none
  private
end module krill_sorting
