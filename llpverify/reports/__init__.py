"""Result objects as terminal output, HTML, JSON, JUnit, CSV, LaTeX and plots."""
