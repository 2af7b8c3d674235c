"""Reads ontologies in OBO, OWL and SKOS, and stores them."""
