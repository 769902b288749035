"""Things to run the algorithms on."""
