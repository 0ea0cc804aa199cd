# shellcheck shell=bash
# Sourced by the scripts that need system packages.

# install_packages NAME... installs those that are missing with apt, or lists them all where there is no apt.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. Install your system's equivalents of these, if you lack them: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  echo "Installing missing packages: ${missing[*]}" >&2
  [[ $EUID -eq 0 ]] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" \
    </dev/null >&2
}

# install_node_tools installs what package.json names into node_modules. It must run in the checkout's root.
install_node_tools() {
  command -v npm >/dev/null || install_packages npm
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --silent --no-audit --no-fund
}
