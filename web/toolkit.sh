# shellcheck shell=bash
# Sourced by the scripts that build for the browser. It finds or makes Emscripten, Qt for WebAssembly and the other
# libraries. They take half an hour of processor time, so they are kept outside the checkout and made only once.

web_cache=${BANKSCOPE_WEB_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/bankscope/web}
web_qt=${BANKSCOPE_WEB_QT:-$web_cache/qt}
web_jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

# once NAME COMMAND... runs the command unless it has succeeded before.
once() {
  local stamp=$web_cache/done/$1
  [[ -e $stamp ]] && return
  "${@:2}" >&2
  mkdir -p "${stamp%/*}"
  touch "$stamp"
}

# fetch_source PACKAGE SUITE unpacks a Debian source package, with Debian's patches, into sources/PACKAGE. It uses an
# apt state of its own, so it needs no root and leaves the system's lists alone.
fetch_source() {
  local state=$web_cache/apt/$2 folder=$web_cache/sources/$1
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::Etc::SourceParts=$state/parts"
    -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state/cache" -o APT::Sandbox::User="$(id -un)")
  # shellcheck disable=SC2016  # The format is apt's own.
  local mirror=${BANKSCOPE_DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
  if [[ -z $mirror ]]; then
    echo "apt knows no mirror of Debian. Run 'apt-get update', or give a mirror's address in BANKSCOPE_DEBIAN_MIRROR."
    return 1
  fi
  rm -rf "$folder" "$state/download"
  mkdir -p "$state"/{lists/partial,cache/archives/partial,parts,download} "${folder%/*}"
  echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $2 main" >"$state/sources.list"
  "${apt[@]}" update
  (cd "$state/download" && "${apt[@]}" source --download-only "$1" && dpkg-source -q --no-check --no-copy -x ./*.dsc "$folder")
  rm -rf "$state/download"
}

# Qt 6.8 is tested with Emscripten 3.1.56, and builds with this one. qt6-main gives moc and rcc for this machine.
install_emscripten() {
  if ! command -v micromamba >/dev/null; then
    echo "Building Qt for WebAssembly needs micromamba, which fetches Emscripten from conda-forge. Install it, or name"
    echo "a Qt for WebAssembly of your own: see docs/browser.md"
    return 1
  fi
  micromamba create --yes --quiet --prefix "$web_cache/tools" --override-channels --channel conda-forge \
    emscripten=3.1.58 qt6-main=6.8.3
}

# Qt looks for Emscripten in a folder laid out as the emsdk's.
use_own_emscripten() {
  once emscripten install_emscripten
  export EMSDK=$web_cache/emsdk PATH=$PATH:$web_cache/tools/bin
  mkdir -p "$EMSDK"
  ln -sfn "$web_cache/tools/lib/emscripten-3.1.58" "$EMSDK/emscripten"
  echo "EMSCRIPTEN_ROOT = emsdk_path + '/emscripten'" >"$EMSDK/.emscripten"
}

# Threads would need headers that a plain web host does not send. Qt's widgets do not build without OpenGL.
build_qt_base() {
  local build=$web_cache/build/qt6-base
  mkdir -p "$build"
  (cd "$build" && "$web_cache/sources/qt6-base/configure" -prefix "$web_qt" -platform wasm-emscripten \
    -qt-host-path "$web_cache/tools" -release -optimize-size -static -unity-build -no-pch -no-feature-thread \
    -feature-wasm-exceptions -nomake examples -nomake tests -no-dbus -no-sbom -no-libjpeg -no-gif -no-ico \
    -no-feature-{network,sql,testlib,xml,concurrent,printsupport,vulkan} -- -G Ninja -DQT_NO_PACKAGE_VERSION_CHECK=ON)
  cmake --build "$build" --parallel "$web_jobs"
  cmake --install "$build" >/dev/null
  rm -rf "$build"
}

build_qt_svg() {
  local build=$web_cache/build/qt6-svg
  "$web_qt/bin/qt-cmake" -S "$web_cache/sources/qt6-svg" -B "$build" -G Ninja -DQT_NO_PACKAGE_VERSION_CHECK=ON \
    -DQT_NO_PACKAGE_VERSION_INCOMPATIBLE_WARNING=ON -DQT_GENERATE_SBOM=OFF
  cmake --build "$build" --parallel "$web_jobs"
  cmake --install "$build" >/dev/null
  rm -rf "$build"
}

# A Qt that the user names comes with the user's Emscripten, which must be active.
provide_qt() {
  [[ -z ${BANKSCOPE_WEB_QT:-} ]] || return 0
  use_own_emscripten
  once source-qt6-base fetch_source qt6-base trixie
  once source-qt6-svg fetch_source qt6-svg trixie
  once qt6-base build_qt_base
  once qt6-svg build_qt_svg
}

# These are compiled with Bankscope, in the versions that the desktop's build has on Debian 12.
provide_sources() {
  local package
  for package in qscintilla2 qcustomplot fmtlib giflib; do once "source-$package" fetch_source "$package" bookworm; done
}
