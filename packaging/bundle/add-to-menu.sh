#!/bin/sh
# Put Veilmatch in this user's applications menu. Run it again after moving the folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
menu=${XDG_DATA_HOME:-$HOME/.local/share}/applications
mkdir -p "$menu"
{
    grep -v -e '^Exec=' -e '^Icon=' "$here/veilmatch.desktop"
    printf 'Exec="%s/veilmatch"\nIcon=%s/veilmatch.png\n' "$here" "$here"
} > "$menu/veilmatch.desktop"
echo "Veilmatch is in your applications menu. To remove it, delete $menu/veilmatch.desktop"
