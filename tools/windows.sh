#!/usr/bin/env bash
# Runs pytest on Python for Windows, under Wine: `windows.sh PYTEST_ARGUMENT...`, with the tools' environment active.
# It needs `wine` and `micromamba`, and sets itself up in build/windows whenever pyproject.toml has changed.
set -euo pipefail
cd "$(dirname "$0")/.."

home=$PWD/build/windows
export WINEPREFIX=$home/prefix WINEDEBUG=-all
# Microsoft's C runtime comes with Python, and has functions that numpy needs and Wine's lacks. Neither a
# debugger nor the installers of Mono and Gecko may wait for a click.
export WINEDLLOVERRIDES='ucrtbase=n,b;winedbg.exe,mscoree,mshtml=d'

# Under Wine, Python takes no standard stream but a pipe.
piped() { true | "$@" 2>&1 | cat; }

# pip reads a marker such as `sys_platform == 'win32'` for the system that it runs on, so they are taken off.
requirements() {
  python -c 'import tomllib
project = tomllib.load(open("pyproject.toml", "rb"))["project"]
for line in project["dependencies"] + project["optional-dependencies"]["testing"]:
    print(line.partition(";")[0])'
  # What the tests need of the development tools.
  printf '%s\n' cvc5 jsonschema pytest-xdist
}

if ! cmp --silent pyproject.toml "$home/pyproject.toml"; then
  rm -rf "$home"
  mkdir -p "$home"
  micromamba create --quiet --yes --prefix "$home/python" --platform win-64 \
    --override-channels --channel conda-forge python=3.11
  # These are pip's files, laid out for Linux, and Wine could take `lib` for `Lib`.
  rm -rf "$home/python/lib" "$home/python/bin"
  python -m pip install --quiet --disable-pip-version-check --no-compile --platform win_amd64 --python-version 3.11 \
    --only-binary :all: --target "$home/python/Lib/site-packages" --requirement <(requirements)
  echo "Z:$PWD" >"$home/python/Lib/site-packages/checkout.pth"
  piped wine winecfg -v win10
  cp pyproject.toml "$home"
fi

piped wine "$home/python/python.exe" -m pytest -p no:cacheprovider "$@"
