from tests.search.conftest import no_stored_proofs  # noqa: F401
