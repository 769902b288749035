"""Linear programs, solved exactly. Untrusted: a kernel checker confirms what they find."""
