"""The clauses of the request language that several kinds share, and the types in which a kind declares its own."""
