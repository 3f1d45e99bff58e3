"""This package packs what a GM has prepared as an adventure, and brings an adventure into a campaign."""
