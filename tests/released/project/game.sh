# Arguments: seed, depth, style. Prints a score.
[ "$3" = turtle ] && bonus=5 || bonus=0
echo $(($1 * $2 % 7 + bonus - ($2 - 6) * ($2 - 6)))
