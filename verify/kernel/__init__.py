"""The kernel under its documented names. It is `gamecert.kernel`."""
