"""The commands on markets."""
