"""This app holds users and guests, the ways to sign in, API tokens and rate limits."""
