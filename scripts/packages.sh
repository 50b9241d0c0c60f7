# shellcheck shell=bash disable=SC2034
# The Debian and Ubuntu packages that each script needs. Sourced by them.

program_packages=(
    g++ cmake ninja-build ccache
    qt6-base-dev qt6-svg-dev qt6-qpa-plugins libgl-dev libqscintilla2-qt6-dev libqcustomplot-dev
    libcli11-dev libmuparser-dev opencl-clhpp-headers ocl-icd-opencl-dev
    pocl-opencl-icd oclgrind fonts-dejavu-core
)
package_packages=(dpkg-dev file)
test_packages=("${package_packages[@]}" appstream desktop-file-utils clinfo locales python3-numpy python3-pyopencl)
fuzz_packages=(clang-19 libclang-rt-19-dev llvm-19)
lint_packages=(clang-format-19 clang-tidy-19)

install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu. If the build fails, install your system's equivalents of: $*" >&2
        return
    fi
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    local as_root=(env)
    ((EUID == 0)) || as_root=(sudo env)
    "${as_root[@]}" apt-get update >&2
    "${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}" >&2 </dev/null
}
