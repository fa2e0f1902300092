#!/bin/sh
# The Fortran examples check their own answers, and end with `error stop` on a wrong one.
if [ "$KRILL_TEST_BACKEND" = cpu ]; then
    export KRILL_OPTIONS=backend=cpu
elif [ "$KRILL_TEST_REQUIRE_GPU" = 1 ]; then
    export KRILL_OPTIONS=backend=gpu
fi
[ "$KRILL_TEST_SMALL" != 1 ] || cells=8
count=0
failures=0
for example in cg_fortran bicgstab_fortran heat projection convection elasticity matrix_free \
    fixed_form openacc blocks_fortran; do
    count=$((count + 1))
    output=$("${top_builddir:-.}/examples/$example" ${cells:+"$cells"} 2>&1)
    status=$?
    printf '%s\n' "$output" | sed 's/^/# /'
    if [ "$status" -ne 0 ]; then
        failures=$((failures + 1))
        printf 'not '
    fi
    echo "ok $count - $example gets the right answer"
done
echo "1..$count"
[ "$failures" -eq 0 ]
