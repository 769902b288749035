"""The search for proofs and counterexamples of statements about every n."""
