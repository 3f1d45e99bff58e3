"""This package holds what every API view shares: its answers, its errors, and its description in the schema."""
