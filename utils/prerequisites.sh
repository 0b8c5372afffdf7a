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

# Configures build/ with the given options. It keeps the generator of an earlier configuration.
configure() {
  CMAKE_GENERATOR=Ninja cmake -S . -B build --log-level=WARNING "$@"
}
