# What comes before the commands of a page of the manual. See manual.rs.
set -eo pipefail
trap 'kill $(jobs -p) 2>/dev/null || true' EXIT
trap 'echo "failed: $BASH_COMMAND" >&2' ERR
cp -r "$REPOSITORY/examples" .

hardpoint() {
  local line=" $* " more=()
  case $line in
    # These would reach for another computer, take minutes or never end, so they are only read.
    *" --join"* | *" --host"* | *" --map-port"* | *" --flightgear"* | *" serial:"* | " bench "*) more=(--help) ;;
    *" udp:"*) [[ $line == *" udp:127.0.0.1:"* ]] || more=(--help) ;;&
    " replay "*) [[ $line == *" --acmi "* || $line == *" --verify "* ]] || more=(--help) ;;
    " run "*) [[ $line == *" --seconds "* || $line != *" --realtime "* ]] || more+=(--seconds 0.25) ;;
    *" --help "*) ;;
    " serve "*) [[ $line == *" --seconds "* ]] || more+=(--seconds 0.25) ;;
    *)
      if [[ " $FLIGHTLESS " != *" ${1:-fly} "* ]]; then
        [[ $line == *" --seconds "* ]] || more+=(--seconds 0.25)
        [[ $line == *" --size "* ]] || more+=(--size 320x180)
      fi
      ;;
  esac
  echo "+ hardpoint $* ${more[*]}" >&2
  timeout 900 "$HARDPOINT" "$@" "${more[@]}" || return
  # With the same times in every project, the SDK is compiled once.
  [ "${1:-}" != new ] || find . -path '*/sdk/*' -exec touch -r "$HARDPOINT" {} +
}

# A project of the reader's is built. Commands for the repository itself are .ci/release's to run.
cargo() {
  if [ -f addon.toml ]; then command cargo "$@"; fi
}
sudo() { :; }
pip() { :; }
