# shellcheck shell=bash
# What the scripts in this folder share. They call these functions from the project's root.

# Debian 12's names for what it takes to build and run Tidemark.
# shellcheck disable=SC2034
BUILD_PACKAGES=(
  gcc libc6-dev meson ninja-build pkgconf gettext libxml2-utils python3
  desktop-file-utils gtk-update-icon-cache shared-mime-info
  libglib2.0-dev libjson-glib-dev libzstd-dev libpango1.0-dev libgtk-4-dev libadwaita-1-dev
  libvulkan-dev libdw-dev
  adwaita-icon-theme fonts-dejavu-core librsvg2-common
)

# And to make its packages.
# shellcheck disable=SC2034
PACKAGING_PACKAGES=(build-essential debhelper git)
# For the 32-bit layer.
[[ $(uname -m) != x86_64 ]] || PACKAGING_PACKAGES+=(gcc-multilib)
# And to test it.
# shellcheck disable=SC2034
TEST_PACKAGES=(
  clang libclang-rt-14-dev clang-format clang-tidy flake8 mypy shellcheck python3-pytest python3-pytest-xdist
  xvfb xauth xdotool xclip dbus at-spi2-core python3-dbus python3-gi imagemagick locales
  mesa-vulkan-drivers vulkan-tools vulkan-validationlayers libunwind8
  appstream bash-completion groff-base libglib2.0-bin
)
# The distribution's own Python, which is the one that sees its packages.
# shellcheck disable=SC2034
PYTHON=/usr/bin/python3
# One more than there are cores, since a test of the window spends part of its time waiting.
# shellcheck disable=SC2034
TEST_WORKERS=$(($(nproc) < 8 ? $(nproc) + 1 : 8))

# shellcheck disable=SC2034
SANITIZERS=("-Db_sanitize=address,undefined" -Db_lundef=false -Doptimization=1 -Ddebug=false
  "-Dc_args=-g1 -fno-sanitize-recover=all")

is_debian() {
  grep -qsx 'ID=debian' /etc/os-release
}

# install_packages PACKAGE...: installs those that are missing. Elsewhere than on Debian, names them all.
install_packages() {
  local package missing=() as_root=()

  if ! is_debian; then
    echo "This is not Debian, so nothing is installed. If the next steps fail, install your" >&2
    echo "distribution's equivalents of: $*" >&2
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  ((EUID == 0)) || as_root=(sudo)
  echo "Installing missing packages${as_root[*]:+ through sudo}: ${missing[*]}" >&2
  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
    return 1
  fi
  "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# install_from_conda_forge FOLDER PACKAGE...
install_from_conda_forge() {
  local folder=$1
  shift

  if ! command -v micromamba >/dev/null; then
    echo "This needs micromamba, to install from conda-forge: $*" >&2
    return 1
  fi
  micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@"
}

# build FOLDER [-DOPTION=VALUE...]
build() {
  configure "$@" && ninja -C "$1"
}

# configure FOLDER [OPTION...]
configure() {
  local folder=$1
  shift

  if [[ ! -f $folder/build.ninja ]]; then
    meson setup "$folder" "$@"
  elif (($# > 0)); then
    meson configure "$folder" "$@"
  fi
}
