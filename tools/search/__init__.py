"""The untrusted searches that make the suite, the witnesses and the certificates."""
