"""Mutation testing: do the conformance suite and the proofs notice a changed line?"""
