#!/bin/sh
# The Fortran examples check their own answers, and end with `error stop` on a wrong one.
if [ "$KRILL_TEST_BACKEND" = cpu ]; then
    export KRILL_OPTIONS=backend=cpu
elif [ "$KRILL_TEST_REQUIRE_GPU" = 1 ]; then
    export KRILL_OPTIONS=backend=gpu
fi
[ "$KRILL_TEST_SMALL" != 1 ] || cells=8
examples=$(cd "${top_builddir:-.}/examples" && pwd) || exit
scratch=$(mktemp -d) || exit
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit
count=0
failures=0
for example in cg_fortran bicgstab_fortran heat projection convection elasticity matrix_free \
    stokes reservoir \
    fixed_form openacc blocks_fortran bubble/rising_bubble; do
    count=$((count + 1))
    output=$("$examples/$example" ${cells:+"$cells"} 2>&1)
    status=$?
    printf '%s\n' "$output" | sed 's/^/# /'
    if [ "$status" -ne 0 ]; then
        failures=$((failures + 1))
        printf 'not '
    fi
    echo "ok $count - $example gets the right answer"
done

# Five numbers for each point: the share of the light fluid, the pressure and the velocity.
count=$((count + 1))
if ! awk '/^POINT_DATA/ { points = $2 } points && /^ *-?[0-9]/ { numbers += NF }
    END { exit !(points > 0 && numbers == 5 * points) }' rising_bubble.vtk; then
    failures=$((failures + 1))
    printf 'not '
fi
echo "ok $count - rising_bubble writes its fields whole"
echo "1..$count"
[ "$failures" -eq 0 ]
