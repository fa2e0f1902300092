# Reads the library's Fortran and then the programs', both from statements.awk, and prints what is
# public and that the programs leave out.
#
# Each public procedure must be called with all its keywords, in their order, which pins the
# positions too. The programs name an object after its type: `solver` for a krill_solver.

function names_after(mark, names,    text) {
    text = substr($0, index($0, mark) + length(mark))
    gsub(/ /, "", text)
    return split(text, names, ",")
}

# Notes that calling `name` can reach the procedure `specific` of this module.
function reaches(name, specific) {
    reached[name, module "." specific] = 1
}

function lacks(what) {
    print "the programs lack " what
    failed = 1
}

# The library

NR == FNR && $1 == "module" && NF == 2 { module = $2 }

NR == FNR && (module == "krill" || module == "krill_mpi") && $1 == "use" {
    if (!/only:/) is_whole[$2] = 1
    else for (i = names_after("only:", names); i > 0; i--) is_public[names[i]] = 1
}

NR == FNR && (/^public ::/ || /^type,.* public.* ::/ || (module == "krill_constants" && /::/)) {
    for (i = names_after("::", names); i > 0; i--) {
        sub(/=.*/, "", names[i])
        home_of[names[i]] = module
    }
}

# The layers of krill_solver are the types called solver_*.
NR == FNR && /^type,.* ::/ {
    object = $NF ~ /^solver_(handle|with_)/ ? "solver" : $NF ~ /^krill_/ ? substr($NF, 7) : ""
    next
}

NR == FNR && /^end (type|interface)/ { object = generic = "" }

NR == FNR && object == "report" && /::/ {
    for (i = names_after("::", names); i > 0; i--) {
        sub(/=.*/, "", names[i])
        is_public["report%" names[i]] = 1
    }
}

NR == FNR && object && /^(procedure|generic) ::/ {
    for (i = names_after(/=>/ ? "=>" : "::", names); i > 0; i--)
        reaches(object "%" (/=>/ ? $3 : names[i]), names[i])
}

NR == FNR && $1 == "interface" { generic = $2 }

NR == FNR && generic && /^module procedure / {
    for (i = names_after("procedure", names); i > 0; i--) reaches(generic, names[i])
}

NR == FNR && /^abstract interface/, /^end interface/ { next }

NR == FNR && match($0, /(function|subroutine) [a-z0-9_]+\([^)]*/) {
    text = substr($0, RSTART, RLENGTH)
    sub(/^[a-z]+ /, "", text)
    gsub(/ /, "", text)
    split(text, sides, "(")
    sub(/^self,?/, "", sides[2])
    keywords_of[module "." sides[1]] = sides[2]
    reaches(sides[1], sides[1])
}

NR == FNR { next }

# The programs

{
    gsub(/'[^']*'/, "")
    for (text = $0; match(text, /[a-z][a-z0-9_%]*/); text = rest) {
        name = substr(text, RSTART, RLENGTH)
        rest = substr(text, RSTART + RLENGTH)
        is_named[name] = 1
        if (rest ~ /^\(/) is_called[name, keywords_in(rest)] = 1
    }
}

# Of the argument list with which `text` starts. An argument with no keyword counts as "?".
function keywords_in(text,    arguments, n, i, list) {
    text = substr(text, 2)
    while (match(text, /^[^()]*\(/) && sub(/\([^()]*\)/, "", text)) continue
    gsub(/\).*|\[[^]]*\]| /, "", text)
    n = split(text, arguments, ",")
    for (i = 1; i <= n; i++)
        list = list (i > 1 ? "," : "") (sub(/=.*/, "", arguments[i]) ? arguments[i] : "?")
    return list
}

END {
    for (name in home_of)
        if (home_of[name] in is_whole) is_public[name] = 1
    if (!("krill_solve" in is_public)) lacks("a library to compare with")
    for (name in is_public)
        if (!(name in is_named)) lacks(name)
    for (pair in reached) {
        split(pair, sides, SUBSEP)
        if (sides[1] !~ /%/ && !(sides[1] in is_public)) continue
        if (!((sides[1], keywords_of[sides[2]]) in is_called))
            lacks(sides[1] "(" keywords_of[sides[2]] ")")
    }
    exit failed
}
