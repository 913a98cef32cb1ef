#!/usr/bin/env bash
# Install avtts into .venv on Debian or Ubuntu, with the system packages that it needs.
#   --mbrola  also install MBROLA and its two Arabic voices, which are not free software
#   --dev     also install MBROLA and all that the tests need
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(libegl1 libgl1 libgl1-mesa-dri libportaudio2)
# What Qt needs to open the app's window.
packages+=(libdbus-1-3 libfontconfig1 libglib2.0-0 libxcb-cursor0 libxcb-icccm4 libxcb-image0
  libxcb-keysyms1 libxcb-render-util0 libxcb-shape0 libxkbcommon-x11-0)
mbrola_packages=()
extras=all
case "${1:-}" in
  "") ;;
  --dev)
    packages+=(espeak-ng ffmpeg libasound2-plugins pulseaudio pulseaudio-utils xauth xdotool xvfb)
    packages+=(libreoffice-impress)
    command -v chromium >/dev/null || packages+=(chromium)
    command -v npm >/dev/null || packages+=(npm)
    extras=dev
    ;&
  --mbrola) mbrola_packages=(mbrola mbrola-ar1 mbrola-ar2) ;;
  *) echo "usage: $0 [--mbrola | --dev]" >&2 && exit 2 ;;
esac

run_as_root() { if ((EUID)); then sudo "$@"; else "$@"; fi; }
run_apt_get() { run_as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@"; }

list_missing_packages() {
  for package in "$@"; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q "ok installed" || echo "$package"
  done
}

# MBROLA is in components that are usually off. They are read from the machine's own mirror
# through a temporary source list, so apt's sources and lists stay as they were.
install_non_free() {
  local system release components mirror
  system=$(. /etc/os-release && echo "$ID")
  release=$(. /etc/os-release && echo "$VERSION_CODENAME")
  components=$([[ $system == ubuntu ]] && echo "universe multiverse" || echo "contrib non-free")
  # shellcheck disable=SC2016  # apt expands it
  mirror=$(apt-get indextargets --format '$(REPO_URI)' "Origin: ${system^}" "Codename: $release" | sed -n 1p)
  if [[ -z $mirror ]]; then
    echo "Found no Debian or Ubuntu mirror; install $* yourself, and run this again." >&2
    exit 1
  fi

  scratch_directory=$(mktemp -d)
  trap 'run_as_root rm -rf "$scratch_directory"' EXIT
  chmod 755 "$scratch_directory"
  mkdir -p "$scratch_directory/lists/partial" "$scratch_directory/parts"
  echo "deb [signed-by=/usr/share/keyrings/$system-archive-keyring.gpg] $mirror $release main $components" \
    >"$scratch_directory/sources.list"
  local apt_options=(-o Dir::Etc::SourceList="$scratch_directory/sources.list" -o Dir::Etc::SourceParts="$scratch_directory/parts"
    -o Dir::State::Lists="$scratch_directory/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
  run_apt_get "${apt_options[@]}" update
  run_apt_get "${apt_options[@]}" install --no-install-recommends "$@"
}

# A virtual environment needs ensurepip, which Debian packages separately.
python3 -c "import ensurepip" 2>/dev/null || packages+=(python3-venv)

mapfile -t packages < <(list_missing_packages "${packages[@]}")
mapfile -t mbrola_packages < <(list_missing_packages "${mbrola_packages[@]}")
if ((${#packages[@]} + ${#mbrola_packages[@]})); then
  echo "Installing system packages:" "${packages[@]}" "${mbrola_packages[@]}" >&2
  run_apt_get update
  ((${#packages[@]} == 0)) || run_apt_get install --no-install-recommends "${packages[@]}"
  ((${#mbrola_packages[@]} == 0)) || install_non_free "${mbrola_packages[@]}"
fi

scripts/create_venv.sh
.venv/bin/python -m pip install --quiet --editable ".[$extras]"
# pip compiles no bytecode for an editable install, which would slow the first start.
.venv/bin/python -m compileall -q src
