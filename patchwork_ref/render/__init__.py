"""Text, SVG, HTML and JUnit."""
