#!/bin/sh
# Files are read and written alike under a locale with a decimal comma. Few machines have one
# installed, so the test compiles its own.
# shellcheck source=tests/file/tap.sh
. "$(dirname "$0")/tap.sh"

cat >charmap <<'EOF'
<code_set_name> ANSI_X3.4-1968
<escape_char> /
CHARMAP
<U0000>..<U007F> /x00
END CHARMAP
EOF
cat >definition <<'EOF'
LC_NUMERIC
decimal_point ","
thousands_sep "."
grouping 3
END LC_NUMERIC
EOF
localedef -c -f ./charmap -i ./definition ./comma >out 2>err

passes_with_comma() (
    unset LC_ALL
    export LOCPATH="$scratch" LC_NUMERIC=comma
    exits 0 "tests/file/$1" && grep -q 'one half prints as 0,5' out
)

for topic in read boeing numbers write set; do
    if test -f comma/LC_NUMERIC; then
        check "the $topic tests pass with a decimal comma" passes_with_comma $topic
    else
        skip "the $topic tests pass with a decimal comma" 'localedef cannot make a locale'
    fi
done
finish
