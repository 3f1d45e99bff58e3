"""This app serves encounters, their boards and their forecasts."""
