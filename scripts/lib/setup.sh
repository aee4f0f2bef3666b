# shellcheck shell=bash
# Installs what is missing and builds. Everything it prints goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
python_folder=$root/build-python
installed_something=false

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

has_command() {
    command -v "$1" >/dev/null
}

has_header() {
    [[ -e /usr/include/$1 || -e ${ROCM_PATH:-/opt/rocm}/include/$1 || -e /usr/local/include/$1 ]]
}

has_file() {
    compgen -G "$1" >/dev/null
}

# Whether the machine has what a Debian package would bring, from wherever it came.
has_package() {
    case $1 in
    gcc) has_command cc ;;
    g++) has_command c++ ;;
    ninja-build) has_command ninja ;;
    binutils) has_command readelf ;;
    libbenchmark-dev) pkg-config --exists benchmark ;;
    libcjson-dev) pkg-config --exists libcjson ;;
    libcmocka-dev) pkg-config --exists cmocka ;;
    libhwloc-dev) pkg-config --exists hwloc ;;
    libxxhash-dev) pkg-config --exists libxxhash ;;
    libboost-context-dev) has_header boost/context/detail/fcontext.hpp &&
        [[ $(cc -print-file-name=libboost_context.so) == /* ]] ;;
    libamdhip64-dev) has_header hip/hiprtc.h ;;
    libamd-comgr-dev) has_header amd_comgr.h || has_header amd_comgr/amd_comgr.h ;;
    librocprim-dev) has_header rocprim/rocprim.hpp ;;
    hipcc) has_command hipcc || has_file "${ROCM_PATH:-/opt/rocm}/bin/hipcc" ;;
    libomp-dev) clang -fopenmp -include omp.h -fsyntax-only -x c /dev/null ;;
    libclang-rt-dev) has_file "$(clang -print-runtime-dir)/libclang_rt.asan*" ;;
    libopenmpi-dev) has_command mpicc ;;
    openmpi-bin) has_command mpirun ;;
    dpkg-dev) has_command dpkg-shlibdeps ;;
    groff-base) has_command groff ;;
    python3-venv) python3 -c 'import ensurepip' ;;
    *) has_command "$1" ;;
    esac 2>/dev/null
}

apt_get() {
    local sudo=()
    ((EUID == 0)) || sudo=(sudo)
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@" >&2
}

# install_packages NAME...: fails, naming the missing ones, if they cannot be installed.
install_packages() {
    local package missing=()
    for package; do
        has_package "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if has_command apt-get && { ((EUID == 0)) || has_command sudo; }; then
        say "installing ${missing[*]}"
        apt_get update || say "could not update the package lists"
        if apt_get install -y --no-install-recommends "${missing[@]}"; then
            # shellcheck disable=SC2034 # for the scripts that source this one
            installed_something=true
            return 0
        fi
    fi
    say "please install these, named as on Debian: ${missing[*]}"
    return 1
}

# install_python_packages NAME[==VERSION]...: what python3 lacks goes into an environment of the
# project's own, which comes first in PATH from then on.
install_python_packages() {
    local package missing=()
    PATH=$python_folder/bin:$PATH
    for package; do
        python3 - "$package" 2>/dev/null <<'PYTHON' || missing+=("$package")
import importlib.metadata, sys
name, _, wanted = sys.argv[1].partition("==")
sys.exit(wanted not in ("", importlib.metadata.version(name)))
PYTHON
    done
    ((${#missing[@]})) || return 0
    say "installing ${missing[*]} into $python_folder"
    install_packages python3 python3-venv &&
        python3 -m venv --system-site-packages "$python_folder" && hash -r &&
        python3 -m pip install --quiet --disable-pip-version-check "${missing[@]}" >&2
}

# If these are missing, CMake has the last word, since it looks in more places.
install_build_packages() {
    install_packages gcc g++ cmake ninja-build pkg-config libbenchmark-dev libboost-context-dev \
        libcjson-dev libhwloc-dev libxxhash-dev "$@" || say "trying without them"
}

# Runs a command, and shows what it printed only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        printf '%s\n' "$output" >&2
        return 1
    }
}

# configure FOLDER CMAKE_OPTION...
configure() {
    CMAKE_GENERATOR=Ninja quietly cmake -S "$root" -B "$@"
}

# build FOLDER: shows progress on a terminal, and is otherwise silent unless it fails.
build() {
    local command=(flock "$1" cmake --build "$1" --parallel "$(nproc)")
    if [[ -t 2 ]]; then
        "${command[@]}" >&2
    else
        quietly "${command[@]}"
    fi
}

# build_with_tests FOLDER CMAKE_OPTION...
build_with_tests() {
    install_build_packages libcmocka-dev
    say "building in $1"
    if has_command nvcc; then
        "$root/harness/peers/fetch-cccl" "$1" >&2 || say "the cub peer will use the toolkit's CUB"
    fi
    configure "$@" -DREDUCE_BUILD_TESTS=ON && build "$1"
}
