"""The public Python API. Each submodule serves one job and imports only what that needs."""

__version__ = "0.2.0"
