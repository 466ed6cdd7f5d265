"""Inferring the choices that the theory leaves open."""
