from tests.prover.conftest import no_stored_proofs  # noqa: F401
