# Adds up the .trs files of the TAP driver, and shows what went wrong in each failed program.

$1 == ":test-result:" {
    if ($2 == "PASS") passed++
    else if ($2 == "SKIP") skipped++
    else { failed++; broken[FILENAME] = 1 }
}

END {
    for (file in broken) {
        sub(/trs$/, "log", file)
        print "\n--- " file
        shown = 0
        while (shown < 30 && (getline line < file) > 0)
            if (line !~ /^(ok |PASS: |SKIP: |FAIL: )/) { print line; shown++ }
    }
    printf "\ncheck-emulated: %d passed, %d skipped, %d failed\n", passed, skipped, failed
    exit failed > 0 || passed == 0
}
