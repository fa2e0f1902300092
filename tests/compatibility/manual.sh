#!/bin/sh
# Every complete program in the manual builds and ends with status 0. That is a fenced block with a
# line that starts with `program` or `int main`.
# shellcheck source=tests/compatibility/installed.sh
. "$(dirname -- "$0")/installed.sh"

awk '
    /^ *```/ && !inside { inside = 1; first = FNR; text = suffix = ""; next }
    /^ *```/ {
        inside = 0
        if (!suffix) next
        page = FILENAME
        sub(/.*\//, "", page)
        printf "%s", text >(page "-" first suffix)
    }
    inside { text = text $0 "\n" }
    inside && tolower($1) == "program" { suffix = ".f90" }
    inside && /^ *int main *\(/ { suffix = ".c" }
' "$top/README.md" "$top"/docs/*.md

check "the manual shows programs in C and in Fortran" ls ./*.md-*.c ./*.md-*.f90
for program in *.md-*; do
    place=${program%.*}
    check_program "the program in ${place%-*} at line ${place##*-} runs" "$program"
done
finish
