"""Structured actions, carried out as a body's primitives."""
