"""Repeated bilateral trade: the protocol, its learners and their regret."""
