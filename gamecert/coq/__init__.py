"""Has Coq check the results again, so that the kernel need not be trusted."""
