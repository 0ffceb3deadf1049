# Sourced by the other scripts: goes to the checkout, and gets whatever is missing.
cd "$(dirname "${BASH_SOURCE[0]}")/.."
PATH="$PATH:$PWD/.tools/bin"

get_uv() {
    command -v uv >/dev/null && return
    echo "iconlab: uv is missing; installing it in .tools/" >&2
    if ! { python3 -m venv .tools && .tools/bin/pip install --quiet uv; }; then
        echo "iconlab: no Python with venv here; using uv's own installer" >&2
        curl -LsSf https://astral.sh/uv/install.sh | UV_UNMANAGED_INSTALL="$PWD/.tools/bin" sh
    fi
}

get_qt_libraries() {
    command -v apt-get >/dev/null || return 0
    local package missing=() as_root=()
    for package in fonts-dejavu-core libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 \
        libxkbcommon0 libx11-6 "$@"; do
        # Newer releases add t64 to some names.
        [[ $(dpkg-query -W -f '${Status}' "$package" "${package}t64" 2>/dev/null) == *"ok installed"* ]] ||
            missing+=("$package")
    done
    [ ${#missing[@]} -eq 0 ] && return
    echo "iconlab: Qt needs ${missing[*]}; installing them with apt-get" >&2
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

get_uv
