# shellcheck shell=bash disable=SC2034
# Sets `preset` and its folder `build`, as CMakePresets.json pairs them, for the scripts that source this file.
preset=${FDTD_PRESET:-default}
case $preset in
  default) build=build ;;
  *) build=build-$preset ;;
esac
