#!/bin/sh
# Sets auto beside the fastest named setting, for each matrix of a folder's reference.tsv.
if [ $# -ne 2 ] || [ ! -f "$2/reference.tsv" ]; then
    echo "Usage: $0 KRILL-SOLVE FOLDER, where FOLDER has reference.tsv and each NAME.mtx.gz" >&2
    exit 2
fi
tail -n +2 "$2/reference.tsv" | cut -f 1 | while read -r name; do
    echo "name $name"
    "$1" "$2/$name.mtx.gz" --compare
done | awk -v bar=1.5 '
    function judge() {
        if (name == "") return
        is_met = automatic > 0 && (best == 0 || automatic <= bar * best)
        printf "%-16s %9.3g %9.3g  %-31s %6.2f  %s\n", name, automatic, best, setting,
            (best > 0 ? automatic / best : 0), (is_met ? "met" : "MISSED")
        count++
        met += is_met
    }
    BEGIN { printf "%-16s %9s %9s  %-31s %6s\n", "matrix", "auto, s", "best, s", "its setting", "ratio" }
    $1 == "name" { judge(); name = $2; automatic = best = 0; setting = "" }
    $3 != "converged" { next }
    $1 == "method=auto" { automatic = $NF; next }
    best == 0 || $NF < best { best = $NF; setting = $1 " " $2 }
    END { judge(); printf "%d of %d are within %g times the best.\n", met, count, bar; exit met < count }'
