"""These views sign people in and show their account page."""
