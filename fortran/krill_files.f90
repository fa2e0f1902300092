! Matrix and vector files.
module krill_files
  implicit none
  private
end module krill_files
