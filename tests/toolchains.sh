# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# The part of ./bootstrap that fetches what Debian 12 lacks: other compilers, and arm64 systems.
# Each has a folder in $toolchains, which holds a file `complete` once it is ready.

toolchains=${XDG_CACHE_HOME:-$HOME/.cache}/gccost/toolchains
export GCCOST_TOOLCHAINS=$toolchains
skipped=()

is_fetched() { [[ -e $toolchains/$1/complete ]]; }

report_skipped() {
  ((${#skipped[@]} == 0)) ||
    say "skipped, for want of micromamba or of a build for this machine:" \
      "$(printf '%s, ' "${skipped[@]}" | sed 's/, $//')"
}

# Installs NAME=VERSION from conda-forge as $toolchains/NAME-VERSION. Fails if it has to be skipped,
# which CI does not allow. conda-forge builds all of them for amd64, and only some for arm64.
conda_toolchain() {
  local name=${1/=/-}
  if command -v micromamba >/dev/null; then
    is_fetched "$name" && return
    say "installing $1 from conda-forge"
    rm -rf "${toolchains:?}/$name"
    quietly micromamba create -y -p "$toolchains/$name" --override-channels -c conda-forge "$1" &&
      touch "$toolchains/$name/complete" && return
    [[ $(uname -m) != x86_64 ]] || exit 1
  fi
  [[ -z ${CI:-} ]] || { say "CI needs micromamba, and $1 from conda-forge"; exit 1; }
  skipped+=("${1/=/ }")
  return 1
}

add_ocaml() {
  conda_toolchain "ocaml=$1" || return 0
  export GCCOST_OCAMLS=${GCCOST_OCAMLS:+$GCCOST_OCAMLS:}$toolchains/ocaml-$1
}

# conda-forge's OCaml 4.06 calls a toolchain that it does not bring, and an old name in glibc.
complete_ocaml_4_06() {
  local prefix=$toolchains/ocaml-4.06.1 library
  ln -sf "$(command -v as)" "$prefix/bin/x86_64-conda_cos6-linux-gnu-as"
  ln -sf "$(command -v gcc)" "$prefix/bin/x86_64-conda_cos6-linux-gnu-cc"
  for library in "$prefix"/lib/ocaml/lib{asm,caml}run.a; do
    objcopy --redefine-sym __secure_getenv=secure_getenv "$library" "$library.new"
    mv "$library.new" "$library"
  done
}

# shellcheck disable=SC2016 # the variable is apt's
debian_mirror() {
  {
    apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Component: main' \
      "Release: $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)"
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian'
  } | sed -n 1p
}

# Unpacks the packages of a Debian release and architecture in $toolchains/NAME. apt fetches them from
# the machine's own mirror and checks their signature, with lists that are kept apart from the machine's.
debian_toolchain() {
  local name=$1 release=$2 architecture=$3 folder=$toolchains/$1.partial mirror apt file
  shift 3
  is_fetched "$name" && return
  say "installing $name from Debian $release"
  mirror=$(debian_mirror)
  [[ -n $mirror ]] || { say "apt knows no Debian mirror, from which to fetch $name"; exit 1; }
  rm -rf "$folder"
  mkdir -p "$folder"/{apt/lists/partial,usr/bin,usr/lib}
  ln -s usr/bin usr/lib "$folder"
  echo "deb [arch=$architecture signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
    "$mirror $release main" >"$folder/apt/sources.list"
  apt=(env -C "$folder/apt" apt-get -o "Dir::Etc::SourceList=$folder/apt/sources.list"
    -o Dir::Etc::SourceParts=/dev/null -o "Dir::State::Lists=$folder/apt/lists"
    -o "Dir::Cache=$folder/apt" -o Dir::State::Status=/dev/null -o Acquire::Languages=none
    -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture")
  # The machine's hooks act on the machine's own lists.
  printf '#clear APT::Update;\n' >"$folder/apt/apt.conf"
  quietly "${apt[@]}" -c apt.conf update --error-on=any
  quietly "${apt[@]}" download "$@"
  for file in "$folder"/apt/*.deb; do
    dpkg --fsys-tarfile "$file" | tar -x -C "$folder" --keep-directory-symlink
  done
  rm -rf "$folder/apt"
  find "$folder" -type l -lname '/*' | while read -r file; do
    ln -sfnr "$folder$(readlink "$file")" "$file"
  done
  touch "$folder/complete"
  rm -rf "${toolchains:?}/$name"
  mv "$folder" "$toolchains/$name"
}

# Debian 12 has no MLton. Unstable's runs there, unpacked anywhere.
add_mlton() {
  debian_toolchain mlton unstable "$(dpkg --print-architecture)" \
    mlton-{compiler,basis,"runtime-$(gcc -dumpmachine | tr _ -)"}
  export GCCOST_MLTON=$toolchains/mlton/usr/bin/mlton
}

# An arm64 Debian, "stable" or "unstable", in $toolchains/arm64-NAME. With its `wrappers` first on PATH,
# the compilers and Valgrind are that system's; see tests/emulate.in.
arm64_system() {
  local folder=$toolchains/arm64-$1 name
  local packages=(valgrind libc6{,-dbg,-dev} linux-libc-dev libgcc-s1 libstdc++6 coreutils dash
    ocaml{,-base} menhir libgc{1,-dev} lua5.4 liblua5.4-{0,dev} libtinfo6 systemtap-sdt-dev)
  case $1 in
  stable)
    debian_toolchain arm64-stable bookworm arm64 "${packages[@]}" libreadline8 liblua5.4-0-dbg \
      {python3,python3.11,libpython3.11}-minimal libpython3.11-stdlib libexpat1 zlib1g \
      polyml libpolyml9 libffi8
    ;;
  unstable)
    debian_toolchain arm64-unstable unstable arm64 "${packages[@]}" libreadline8t64 \
      libstdlib-ocaml{,-dev} libzstd{1,-dev} mlton-{compiler,basis,runtime-aarch64-linux-gnu} \
      libgmp{10,-dev}
    # MLton compiles for any processor, so this machine's saves the emulation.
    add_mlton
    ln -sf "$toolchains/mlton/usr/lib/mlton/mlton-compile" "$folder/usr/lib/mlton"
    export GCCOST_MLTON=$folder/usr/bin/mlton
    ;;
  *) say "the arm64 systems are stable and unstable"; exit 2 ;;
  esac
  debian_toolchain qemu unstable amd64 qemu-user # Debian 12's cannot map signals
  mkdir -p "$folder/wrappers"
  sed "s|@ROOT@|$folder|" "${BASH_SOURCE[0]%/*}/emulate.in" |
    install /dev/stdin "$folder/wrappers/emulate.$$"
  mv "$folder/wrappers/emulate.$$" "$folder/wrappers/emulate"
  for name in ocaml{c,opt} {,aarch64-linux-gnu-}{gcc,g++} clang nm objcopy objdump strip valgrind; do
    ln -sf emulate "$folder/wrappers/$name"
  done
  ln -sf ../../wrappers/emulate "$folder/usr/bin/valgrind"
  sed -i "s|^prefix=.*|prefix=$folder/usr|" "$folder/usr/lib/aarch64-linux-gnu/pkgconfig/valgrind.pc"
}
