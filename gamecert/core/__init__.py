"""What every part needs: errors, exact numbers, files, caches, compiling and time limits."""
