mount -t tmpfs -o size=200k none disk
fails() {
  rm -rf disk/* && echo old > disk/out
  not "$@" 2> said
  grep 'No space left' said
  echo old | cmp - disk/out
  test -z "$(find disk -type f ! -name out ! -name out.partial)"
}
fails ./csv -DIN=in -DTO=disk/out
fails ./append -DIN=fits-once -DTO=disk/out
fails ktrc build csv.ktr -o disk/out
XDG_CACHE_HOME=$PWD/disk fails ktrc run csv.ktr -DIN=in -DTO=elsewhere
