#!/bin/sh
# Starts kaiseki on a free port of this computer, and opens its page.
here=$(dirname "$0")
mkdir -p "$here/dictionaries"
exec "$here/kaiseki" serve --open --listen 127.0.0.1:0 --dictionaries "$here/dictionaries" "$@"
