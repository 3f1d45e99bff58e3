"""This package has the pages, forms and files with which a GM changes the rules and libraries of one campaign."""
