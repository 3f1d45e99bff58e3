"""This package serves the page on which the server's owner sees who uses the server, and decides who may."""
