from gamecert.kernel.reading import Rejected

__all__ = ["Rejected"]
