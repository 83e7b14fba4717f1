"""The results of ``reproduce`` and ``scaling`` as CSV, Markdown, LaTeX, plots and terminal text."""
