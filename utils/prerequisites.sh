# Sourced by the scripts that must work on a fresh Debian 12 machine.

# What it takes to build the tool. Debian 12 has LLVM 22 in its security suite, which is on by
# default.
tool_packages=(g++ cmake ninja-build clang-22 libclang-22-dev libclang-cpp22-dev llvm-22-dev
  llvm-22-tools node-dagre-layout libzstd-dev zlib1g-dev)

# Installs those of the given packages that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. It needs the like of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package; do
    dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null |
      grep -qx installed || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing with apt-get: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq || echo "Going on with the package lists that are there." >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs, from conda-forge, those of the compilers in test/targets.py that Debian lacks, and an old
# linker. They take 2 GB, so every checkout shares them.
install_test_compilers() {
  local cache=${MOVENEXT_TEST_COMPILERS:-${XDG_CACHE_HOME:-$HOME/.cache}/movenext-test-compilers}
  local entry name missing=()
  mkdir -p "$cache"
  for entry in gcc-7:gxx_impl_linux-64=7.5 gcc-9:gxx_impl_linux-64=9 gcc-16:gxx_impl_linux-64=16 \
    clang-9:clangxx=9.0.0 ld-2.33:ld_impl_linux-64=2.33; do
    name=${entry%%:*}
    [[ -e $cache/$name/complete ]] && continue
    if [[ $(uname -m) == x86_64 ]] && command -v micromamba >/dev/null; then
      echo "Installing with micromamba: $name, in $cache"
      rm -rf "${cache:?}/$name"
      micromamba create --yes --quiet --prefix "$cache/$name" --channel conda-forge "${entry#*:}" &&
        touch "$cache/$name/complete" && continue
      rm -rf "${cache:?}/$name"
    fi
    missing+=("$name")
  done
  ((${#missing[@]})) || return 0
  echo "Not installed: ${missing[*]}. They need micromamba in the PATH, conda-forge and x86-64." \
    "The tests in test/ports and test/cmake that name them in REQUIRES are skipped." >&2
}

# Configures build/ with the given options. It keeps the generator of an earlier configuration.
configure() {
  CMAKE_GENERATOR=Ninja cmake -S . -B build --log-level=WARNING "$@"
}
