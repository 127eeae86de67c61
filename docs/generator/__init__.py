"""Writes the site as plain Markdown, which any site builder could take."""
