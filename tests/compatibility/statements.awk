# Prints free-form Fortran one statement to a line, in lower case and with no comments.
{
    line = tolower($0)
    if (match(line, /^([^'!]|'[^']*')*!/)) line = substr(line, 1, RLENGTH - 1)
    statement = statement " " line
    if (sub(/& *$/, "", statement)) next
    gsub(/ +/, " ", statement)
    gsub(/^ | $/, "", statement)
    if (statement != "") print statement
    statement = ""
}
