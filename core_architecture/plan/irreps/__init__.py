"""Operators from quantum numbers. Only a request or a plan that has a basis imports this package."""
