check() {
  got=$(sh total.sh "$1" "$2" "$3")
  if [ "$got" = "$4" ]; then
    echo "ok    $2 at $1 less $3% is $4"
  else
    echo "FAIL  $2 at $1 less $3% is $4, but got $got"
    failed=1
  fi
}
check 250 4 0 1000
check 250 4 10 900
exit "${failed:-0}"
