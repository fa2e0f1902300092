#!/bin/sh
# Builds and runs cplusplus.cpp. A script, so that the other tests need no C++ compiler.

name="the headers work from C++"
work=$(mktemp -d) || exit 1
trap 'rm -rf "$work"' EXIT

# CXX may be a command of several words.
# shellcheck disable=SC2086
compile() { ${CXX:-c++} -std=c++11 -Wall -Wextra -Wpedantic -Werror -o "$work/program" "$@"; }

echo 1..1
echo 'int main() {}' >"$work/empty.cpp"
if ! compile "$work/empty.cpp" 2>/dev/null; then
    echo "ok 1 - $name # SKIP no C++ compiler"
elif compile -I"${top_srcdir:?}/include" "$top_srcdir/tests/solver/cplusplus.cpp" &&
    "$work/program"; then
    echo "ok 1 - $name"
else
    echo "not ok 1 - $name"
    exit 1
fi
