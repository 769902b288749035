from gamecert.kernel.certificate import check

__all__ = ["check"]
